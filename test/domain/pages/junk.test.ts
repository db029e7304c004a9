import * as fc from "fast-check"
import { describe, expect, it } from "vitest"
import { junkReason } from "../../../src/domain/pages/junk.ts"
import { flood, holds, textOf } from "../../support/fuzz.ts"

const CHINESE =
  "长江是中国最长的河流，发源于青藏高原，向东流入东海。它的流域覆盖了全国五分之一的土地，也是一条重要的航道。"
const JAPANESE = "これは日本語で書かれた文章です。文字コードを間違えると、まったく読めなくなってしまいます。"
const RUSSIAN = "Волга является самой длинной рекой Европы и впадает в Каспийское море."
const ENGLISH =
  "The tide turns twice a day in this harbour, and the ferry waits for it. Passengers board from the north quay, where tickets are sold until ten minutes before the boat leaves. Bicycles travel free, but cars must be booked a day ahead in summer. "
const misread = (text: string, encoding: string) => new TextDecoder(encoding).decode(Buffer.from(text))
// 长江是中国最长的河流 in GBK.
const GBK = Buffer.from("b3a4bdadcac7d6d0b9fad7eeb3a4b5c4bad3c1f7".repeat(3), "hex")

describe("junkReason", () => {
  it.each([
    ["verification", "", "## 环境异常\n\n当前环境异常，完成验证后即可继续访问。\n\n[去验证](https://a.example/v)"],
    ["verification", "百度安全验证", "网络不给力，请稍后重试\n\n返回首页\n\n问题反馈"],
    ["verification", "Just a moment...", ""],
    ["verification", "", "# shop.example\n\nVerifying you are human. This may take a few seconds.\n\nRay ID: 8a1f"],
    [
      "verification",
      "Attention Required! | Cloudflare",
      `# Sorry, you have been blocked\n\n## Why have I been blocked?\n\n${ENGLISH}${ENGLISH}`,
    ],
    ["verification", "Access Denied", "You don't have permission to access this server.\n\nReference #18.2f"],
    ["verification", "", "Our systems have detected unusual traffic from your computer network."],
    ["verification", "", "Подтвердите, что вы не робот"],
    ["verification", "", "あなたが人間であることを確認します。"],
    [
      "login",
      "Feed",
      `Sign in to continue\n\nEmail\n\nPassword\n\n${"[Help and more](https://a.example)\n".repeat(40)}`,
    ],
    ["login", "提示信息", "抱歉，您需要登录才能查看此内容"],
    ["needs-script", "App", "You need to enable JavaScript to run this app."],
    ["needs-script", "", "Loading…"],
    ["needs-script", "", "加载中..."],
    ["empty", "A title", " \n\n---\n"],
    ["binary", "", "%PDF-1.7\n%âãÏÓ\n1 0 obj\n<< /Type /Catalog >>"],
    ["binary", "", "%PDF-1.4 1 0 obj << /Type /Catalog >> endobj"],
    ["binary", "", "PK\x03\x04\x14\0\x06\0\x08\0\0\0!\0word/document.xml"],
    ["garbled", "", misread(CHINESE, "latin1")],
    ["garbled", "", misread(CHINESE, "gbk")],
    ["garbled", "", misread(JAPANESE, "shift_jis")],
    ["garbled", "", misread(RUSSIAN, "latin1")],
    ["garbled", "", GBK.toString("utf8")],
    ["garbled", "", GBK.toString("latin1").repeat(500)],
    ["garbled", "", "锟斤拷".repeat(20)],
  ])("finds %s in %j, %j", (reason, title, text) => {
    expect(junkReason({ title, text })).toBe(reason)
  })

  it.each([
    ["Example", "This domain is for use in examples."],
    ["", "ok"],
    ["", "{}"],
    ["", "今日闭馆。"],
    ["", CHINESE],
    ["", JAPANESE],
    ["", RUSSIAN],
    ["", "Þú átt að fá þér kaffi áður en þú ferð út í þetta óveður."],
    ["What is a CAPTCHA?", "A CAPTCHA is a test that tells people from programs."],
    ["Stuck in a loop", 'The page says "Verify you are human" and then reloads. Clear your cookies.'],
    ["微信提示环境异常怎么办", "打开文章时出现“当前环境异常，完成验证后即可继续访问”，换个网络就好了。"],
    ["PDF headers", "A PDF file starts with `%PDF-1.7`."],
    ["", "%PDF-1.7 is the header of most files."],
    ["乱码", `锟斤拷是一种常见的乱码。${CHINESE}`],
    ["Ferry", `${ENGLISH}\n\nPlease enable JavaScript to view the comments.`],
    ["Ferry", `${ENGLISH}\n\nLog in to continue.`],
    ["Access denied", `${ENGLISH}${ENGLISH}`],
    ["", "Die F\ufffdhre f\ufffdhrt t\ufffdglich um acht Uhr vom Hafen ab. ".repeat(9)],
  ])("keeps %j, %j", (title, text) => {
    expect(junkReason({ title, text })).toBeUndefined()
  })

  it("never takes a page of real length for a wall, whatever else it says", () =>
    holds(
      fc.property(textOf("Verify you are human.", "环境异常", "\n", "Log in to continue", "Loading"), (said) => {
        expect(junkReason({ title: said, text: `${ENGLISH.repeat(6)}\n${said}` })).toBeUndefined()
      }),
    ))

  it.each(["[", "[a](", "`", "“", "? ", "À"])("reads only the start of a flood of %j", (piece) => {
    expect(junkReason({ title: flood(piece), text: ENGLISH.repeat(30) + flood(piece) })).toBeUndefined()
  })
})
