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
    [
      "verification",
      "请稍候…",
      "# www.site.example\n\n正在验证您是否是真人。这可能需要几秒钟时间。\n\nwww.site.example 需要先检查您的连接的安全性。",
    ],
    ["verification", "请稍候…", "Enable JavaScript and cookies to continue"],
    [
      "verification",
      "Un instant…",
      "# site.example\n\nNous vérifions que vous êtes humain. Cette opération peut prendre quelques secondes.",
    ],
    [
      "verification",
      "Nur einen Moment…",
      "# site.example\n\nsite.example muss die Sicherheit Ihrer Verbindung überprüfen, bevor Sie fortfahren können.",
    ],
    ["verification", "Um momento…", "Confirme que você é humano realizando a ação abaixo."],
    ["verification", "Ci siamo quasi…", "Verifica di essere un essere umano completando l'azione seguente."],
    ["verification", "Один момент…", "Проверяем, человек ли вы. Это может занять несколько секунд."],
    [
      "verification",
      "Вы не робот?",
      "Подтвердите, что запросы отправляли вы, а не робот\n\nНам очень жаль, но запросы с вашего устройства похожи на автоматические.",
    ],
    [
      "verification",
      "しばらくお待ちください...",
      "site.example では、続行する前に接続のセキュリティを確認する必要があります。",
    ],
    [
      "verification",
      "",
      "You've been blocked by network security.\n\nTo continue, log in to your Reddit account or use your developer token\n\nIf you think you've been blocked by mistake, file a ticket below and we'll look into it.",
    ],
    [
      "verification",
      "Blocked",
      "# whoa there, pardner!\n\nYour request has been blocked due to a network policy.\n\nTry logging in or creating an account here to get back to browsing.\n\nIf you're running a script or application, please register or sign in with your developer credentials here.",
    ],
    [
      "verification",
      "Amazon.com",
      "Click the button below to continue shopping\n\n[Conditions of Use](https://a.example) [Privacy Policy](https://a.example)\n\n© 1996-2025, Amazon.com, Inc. or its affiliates",
    ],
    [
      "verification",
      "Bloomberg - Are you a robot?",
      "## We've detected unusual activity from your computer network\n\nTo continue, please click the box below to let us know you're not a robot.\n\n### Why did this happen?\n\nPlease make sure your browser supports JavaScript and cookies and that you are not blocking them from loading. For more information you can review our Terms of Service and Cookie Policy.\n\n### Need Help?\n\nFor inquiries related to this message please contact our support team and provide the reference ID below.",
    ],
    [
      "verification",
      "Making sure you're not a bot!",
      "# Making sure you're not a bot!\n\nLoading...\n\nYou are seeing this because the administrator of this website has set up Anubis to protect the server against the scourge of AI companies aggressively scraping websites. This can and does cause downtime for the websites, which makes their resources inaccessible for everyone.\n\nAnubis is a compromise. Anubis uses a Proof-of-Work scheme in the vein of Hashcash, a proposed proof-of-work scheme for reducing email spam. The idea is that at individual scales the additional load is ignorable, but at mass scraper levels it adds up and makes scraping much more expensive.\n\nSadly, you must enable JavaScript to get past this challenge.",
    ],
    [
      "verification",
      "",
      '{"error":{"message":"您当前请求存在异常，暂时限制本次访问。如有疑问，您可以通过手机摇一摇或登录后私信知乎小管家反馈。","code":40362}}',
    ],
    [
      "verification",
      "安全验证 - 知乎",
      "系统监测到您的网络环境存在异常，为保证您的正常访问，请点击下方验证按钮进行验证。在您验证完成前，该提示将多次出现。",
    ],
    ["verification", "禁止访问", "检测到有异常请求从你的 IP 发出，请 [登录](https://a.example) 使用豆瓣。"],
    [
      "verification",
      "搜狗搜索",
      "用户您好，我们的系统检测到您网络中存在异常访问请求。\n\n此验证码用于确认这些请求是您的正常行为而不是自动程序发出的，需要您协助验证。",
    ],
    ["verification", "滑动验证页面", "别离开，为了更好的访问体验，请滑动滑块进行验证，通过后即可继续访问网页"],
    ["verification", "405", "很抱歉，由于您访问的URL有可能对网站造成安全威胁，您的访问被阻断。\n\n您的请求ID是: 2f6a"],
    ["verification", "网站防火墙", "您的请求带有不合法参数，已被网站管理员设置拦截！"],
    ["verification", "Robot or human?", "Activate and hold the button to confirm that you’re human. Thank You!"],
    [
      "verification",
      "Sucuri WebSite Firewall - Access Denied",
      "Block reason: Access from your Country was disabled by the administrator.",
    ],
    [
      "verification",
      "ERROR: The request could not be satisfied",
      "# 403 ERROR\n\n## The request could not be satisfied.\n\nRequest blocked. We can't connect to the server for this app or website at this time.",
    ],
    [
      "verification",
      "Radware Captcha Page",
      "We apologize for the inconvenience...\n\nyour activity and behavior on this site made us think that you are a bot.",
    ],
    [
      "verification",
      "Weixin Official Accounts Platform",
      ": ， 。 视频 小程序 赞 ，轻点两下取消赞 在看 ，轻点两下取消在看\n\n## 环境异常\n\n当前环境异常，完成验证后即可继续访问。",
    ],
    [
      "login",
      "Sign Up | LinkedIn",
      "# Join LinkedIn\n\nEmail\n\nPassword (6+ characters)\n\nBy clicking Agree & Join, you agree to the LinkedIn User Agreement.\n\nAlready on Linkedin? Sign in",
    ],
    [
      "login",
      "Sign in to GitHub · GitHub",
      "# Sign in to GitHub\n\nUsername or email address\n\nPassword\n\n[Forgot password?](https://a.example)",
    ],
    [
      "login",
      "Login • Instagram",
      "Phone number, username, or email\n\nPassword\n\nLog in\n\nForgot password?\n\nDon't have an account? Sign up",
    ],
    ["login", "提示信息 - 论坛", "抱歉，您尚未登录，没有权限访问该版块"],
    [
      "login",
      "Before you continue to YouTube",
      "# Before you continue to YouTube\n\nWe use cookies and data to deliver and maintain Google services.\n\nReject all\n\nAccept all",
    ],
    [
      "needs-script",
      "X",
      "# JavaScript is not available.\n\nWe’ve detected that JavaScript is disabled in this browser. Please enable JavaScript or switch to a supported browser to continue using x.com. You can see a list of supported browsers in our Help Center.\n\nSomething went wrong, but don’t fret — let’s give it another shot.",
    ],
    [
      "needs-script",
      "app",
      "We're sorry but app doesn't work properly without JavaScript enabled. Please enable it to continue.",
    ],
    [
      "needs-script",
      "Notion",
      "JavaScript must be enabled in order to use Notion.\n\nPlease enable JavaScript to continue.",
    ],
    [
      "needs-script",
      "Docs",
      "This page requires JavaScript.\n\nPlease turn on JavaScript in your browser and refresh the page to view its content.",
    ],
    ["needs-script", "", "Your browser does not support JavaScript!"],
    ["needs-script", "", "您的浏览器不支持JavaScript，请更换浏览器"],
    ["needs-script", "", "数据加载中，请稍候..."],
    ["needs-script", "Redirecting…", "# Redirecting…\n\n[Click here if you are not redirected.](https://a.example)"],
    ["needs-script", "Shop", "{{ product.title }}\n\n{{ product.price }}\n\n{{ item.description }}"],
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
    [
      "403 Forbidden - HTTP | MDN",
      "The HTTP 403 Forbidden client error response status code indicates that the server understood the request but refused to process it.",
    ],
    ["Too Many Requests - Glossary", "A status that a server sends when a client passes its rate limit."],
    ["How to fix Please enable JavaScript", "Open Settings, then Privacy, and switch scripts on."],
    ["如何解决访问过于频繁", "等十分钟再试，或者换一个网络。"],
    ["安全验证 - 开发文档", "调用接口前，需要用密钥对参数签名。签名算法为 HMAC-SHA256。"],
    ["通知", "本周六图书馆闭馆。读者登录后可查看借阅记录。"],
    ["成绩查询通知", "成绩已于今日公布，考生请登录后查看。"],
    ["Release 1.2", "Fixed a loop on the verify you are human page.\n\nFaster start."],
    ["", '{"status":"loading","message":"Too many requests"}'],
    ["Login - API reference", "POST /login takes a user name and a password, and returns a token."],
    ["Templates", "Write {{ name }} to print a variable."],
    ["Security Check (film)", "Security Check is a 2019 short film."],
    ["", "Tiếng Việt là ngôn ngữ của người Việt và là ngôn ngữ chính thức tại Việt Nam."],
    ["", "涓涓细流，汇成江海。"],
    ["Quiz", "1. ??? 2. ??? 3. ???"],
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
