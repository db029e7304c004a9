import { chromium, type Browser, type BrowserContextOptions, type Page } from "playwright-core"
import { findOnPath, requireIsolation } from "./process.ts"

/** The system's Chromium, since playwright-core brings none. */
export function launchBrowser(): Promise<Browser> {
  requireIsolation()
  const executablePath = findOnPath("chromium") ?? findOnPath("chromium-browser")
  if (!executablePath) throw new Error('chromium is not on PATH. Run "npx node scripts/install-system.ts" first.')
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] })
}

export interface OpenPage {
  readonly page: Page
  /** Exceptions that the page's scripts have not caught. */
  readonly errors: readonly Error[]
}

/** Opens the address with fresh storage. `locale` and `colorScheme` choose a host's language and theme. */
export async function openPage(browser: Browser, url: string, options?: BrowserContextOptions): Promise<OpenPage> {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, locale: "en-US", ...options })
  const errors: Error[] = []
  page.on("pageerror", (error) => errors.push(error))
  await page.goto(url)
  return { page, errors }
}
