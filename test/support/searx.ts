// Debian's real searx, searching a table of pages in place of the web.
import { rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { DatabaseSync } from "node:sqlite"
import { answersOk, freePort, start, tempDir } from "./process.ts"

export interface SearxPage {
  readonly url: string
  readonly title: string
  readonly text: string
}

export interface Searx {
  readonly url: string
  stop(): Promise<void>
}

function writePages(file: string, pages: readonly SearxPage[]): void {
  const database = new DatabaseSync(file)
  database.exec("CREATE VIRTUAL TABLE pages USING fts5(url UNINDEXED, title, content); BEGIN")
  const insert = database.prepare("INSERT INTO pages VALUES (?, ?, ?)")
  for (const { url, title, text } of pages) insert.run(url, title, text)
  database.exec("COMMIT")
  database.close()
}

const brandLinks = ["git_url", "git_branch", "issue_url", "docs_url", "public_instances", "wiki_url", "twitter_url"]

const settings = (port: number, database: string, select: string): object => ({
  general: { debug: false, instance_name: "local" },
  brand: Object.fromEntries(brandLinks.map((name) => [name, ""])),
  search: { safe_search: 0, autocomplete: "", default_lang: "", ban_time_on_fail: 0, max_ban_time_on_fail: 0 },
  server: {
    port,
    bind_address: "127.0.0.1",
    secret_key: "local-test",
    base_url: false,
    image_proxy: false,
    http_protocol_version: "1.1",
    method: "GET",
    default_http_headers: {},
  },
  ui: {
    static_path: "/usr/share/python3-searx/static",
    templates_path: "/usr/share/python3-searx/templates",
    default_theme: "oscar",
    default_locale: "",
    theme_args: {},
  },
  outgoing: { request_timeout: 5, useragent_suffix: "", pool_connections: 10, pool_maxsize: 10 },
  locales: { en: "English" },
  doi_resolvers: { "doi.org": "https://doi.org/" },
  default_doi_resolver: "doi.org",
  engines: [
    {
      name: "pages",
      engine: "sqlite",
      shortcut: "p",
      categories: "general",
      result_template: "default.html",
      database,
      query_str: select,
    },
  ],
})

/** By default queries go to FTS5 as typed: every word must occur in a page, and punctuation is syntax. */
export async function startSearx(
  pages: readonly SearxPage[],
  select = "SELECT url, title, content FROM pages WHERE pages MATCH :query ORDER BY rank",
): Promise<Searx> {
  const dir = tempDir("searx")
  const port = await freePort()
  const database = join(dir, "pages.db")
  const settingsFile = join(dir, "settings.yml")
  writePages(database, pages)
  writeFileSync(settingsFile, JSON.stringify(settings(port, database, select), null, 2))
  const server = start("searx-run", [], { env: { SEARX_SETTINGS_PATH: settingsFile } })
  const url = `http://127.0.0.1:${port}`
  await server.until(() => answersOk(`${url}/config`))
  return {
    url,
    async stop() {
      await server.stop()
      rmSync(dir, { recursive: true, force: true })
    },
  }
}
