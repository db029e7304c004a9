// Writes the files that are derived from the settings Schema.
import { writeDshCards } from "./generate/dsh-cards.ts"
import { writeManifest } from "./generate/manifest.ts"
import { writeSettingsPage } from "./generate/settings-page.ts"

writeManifest()
writeDshCards()
writeSettingsPage()
