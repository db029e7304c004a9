// Writes the files that are derived from the settings Schema and the tools.
import { writeCards } from "./generate/cards.ts"
import { writeManifest } from "./generate/manifest.ts"
import { writeSettingsPage } from "./generate/settings-page.ts"

writeManifest()
writeCards()
writeSettingsPage()
