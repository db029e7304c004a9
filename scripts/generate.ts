// Writes the files that are derived from the settings Schema and the tools.
import { writeBackendsPage } from "./generate/backends-page.ts"
import { writeKeyPatterns } from "./generate/key-patterns.ts"
import { writeTools } from "./generate/tools.ts"
import { writeToolCommands } from "./generate/commands.ts"
import { writeLibraryTypes } from "./generate/library-types.ts"
import { writeManifest } from "./generate/manifest.ts"
import { writeSettingsPage } from "./generate/settings-page.ts"

writeManifest()
writeTools()
writeToolCommands()
writeLibraryTypes()
writeSettingsPage()
writeKeyPatterns()
writeBackendsPage()
