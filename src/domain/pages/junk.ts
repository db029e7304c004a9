/** Why a reader's result is not the page that was asked for. */
export type JunkReason = "empty" | "binary" | "garbled" | "verification" | "login" | "needs-script"

const SAMPLE = 6_000

const anyOf = (...phrases: ReadonlyArray<RegExp>): RegExp =>
  new RegExp(phrases.map(({ source }) => source).join("|"), "i")

// These are what a wall says to its visitor. The bare names of such things, as in "captcha", are left to real pages.
const VERIFICATION = anyOf(
  /^(?:just a moment|one more step|attention required|access denied|security (?:check|verification)|robot check|(?:human|bot) verification|403 (?:forbidden|error)|pardon our interruption|request (?:blocked|rejected|unsuccessful)|too many requests|vercel security checkpoint|client challenge|ddos-guard)\W*(?:$|[|:-] )/,
  /^(?:nur einen moment|un instant|un momento|um momento|ci siamo quasi|even geduld|один момент|しばらくお待ちください|잠시만 기다리십시오)(?:…|\.{3})$/,
  /(?:verify(?:ing)?|confirm|prove|make sure|making sure|know)(?: that)? you(?: are|['’]re) (?:a |an? real )?(?:human|not a (?:ro)?bot)|are you (?:a )?(?:human|robot)\b/,
  /checking (?:your browser|if the site connection)|verifying your browser|review the security of your connection|performing security verification/,
  /enable javascript and cookies to continue|enable js and disable any ad ?blocker|think (?:that )?you (?:are|were) a (?:ro)?bot|click the button below to continue shopping/,
  /your (?:request|access|ip(?: address)?) (?:has been|was|is) (?:temporarily )?(?:blocked|denied|banned)|^block reason:|^whoa there, pardner|you are seeing this because the administrator|^anubis (?:is a compromise|uses a proof)|to get past this challenge/,
  /(?:complete|solve) the (?:security check|captcha|challenge)|(?:enter|type) the characters you see|press (?:&|and) hold to confirm/,
  /unusual (?:traffic|activity) from your|you(?: have|['’]ve) been blocked|why have i been blocked|uses? a security service to protect|using a security service to protect/,
  /you don['’]t have permission to access|access to this page has been denied|the requested url was rejected|(?:cloudflare )?ray id:|incapsula incident id/,
  /^(?:环境异常|環境異常|安全验证|安全驗證|百度安全验证|人机验证|访问验证|验证码(?:拦截|中间页)|访问(?:受限|被拒绝|异常)|禁止访问|滑动验证页面|网站防火墙)(?:$| ?[-|_])|当前(?:网络)?环境(?:存在)?异常/,
  /完成验证后即可|[请請](?:先)?完成(?:下方|以下)?(?:安全|人机|人機)?(?:验证|驗證)|请(?:按住|拖动|(?:向右)?滑动)(?:下方)?滑块|[请請][输輸]入[验驗][证證][码碼](?:以|后)?(?:继续|繼續|访问)/,
  /[您你](?:的|当前)?(?:访问|请求|网络|IP)[^，。]{0,8}(?:异常|频繁|拦截|阻断|不合法)|检测到有?异常(?:请求|流量|访问)|需要您协助验证|[确確][认認]您是真人|[验驗][证證]您是(?:否是)?真人|正在(?:进行安全|检查您的浏览器)|访问过于频繁/,
  /ロボットではないことを|人間であることを確認|로봇이 아닙니다|사람인지 확인|(?:что )?вы не робот|dass sie (?:ein mensch|kein roboter) sind|que vous (?:êtes (?:un )?humain|n['’]êtes pas un robot)|que (?:usted )?(?:eres|es) (?:un ser )?humano|que (?:no eres|você não é) um?n? rob[oô]/,
  /que você é (?:um )?humano|di essere (?:un essere )?umano|non sei un robot|dat u een mens bent|человек ли вы|вы, а не робот|sicherheit ihrer verbindung|sécurité de votre connexion|seguridad de (?:tu|su) conexión|接続のセキュリティを確認/,
)

const LOGIN = anyOf(
  /(?:log|sign) ?in (?:or \w+(?: up)? )?to (?:continue|(?:view|see|read|access) (?:this|the|more|full))/,
  /you (?:must|need to|have to) (?:be (?:logged|signed)|log|sign) ?in to (?:continue|view|see|read|access|do that)|^(?:login|authentication|sign.in) required\W*$/,
  /(?:^|[，,：:您你])(?:[请請]先?登[录錄入陆]$|(?:[请請]先?|需要)?登[录錄入陆][后後]?(?:再|即可|才能|可以?)?(?:查看|继续|繼續|访问|浏览|阅读))|[您你](?:尚未|还未|还没有?)登[录錄入]|需要(?:先)?登[录錄入]才能|^sina visitor system$/,
  /ログインしてください|ログインが必要です|로그인이 필요|войдите, чтобы продолжить|melden sie sich an, um fortzufahren|connectez-vous pour continuer|inicia sesión para continuar/,
)

// Many real pages have a box to sign in, so a form is a wall only under such a title.
const FORM_TITLE =
  /^(?:(?:sign|log) ?(?:in|on|up)\b|(?:用[户戶])?登[录錄入]|ログイン|로그인|anmelden|connexion|before you continue)/i
const FORM_FIELD = /^(?:password|passwort|mot de passe|密[码碼]|パスワード|비밀번호|accept all)(?:[:：]| \(.*\))?$/i
const FORM_LETTERS = 800

/** A title that asks about a wall, or a line that reports a repair, is not a wall's. */
const ABOUT = /\bhow (?:to|do)\b|\bfix(?:e[ds])?\b|\bwhat (?:is|does)\b|如何|怎[么麼]|解[决決]|修[复復]|是什[么麼]/i

const NEEDS_SCRIPT = anyOf(
  /(?:please|you need to|you must) (?:enable|turn on|activate) javascript|javascript is (?:required|disabled|not (?:available|enabled))|(?:site|app|application|page) (?:requires|needs) javascript|without javascript enabled|browser does(?: not|n['’]t) support javascript|enable javascript to (?:run|use|continue|view)/,
  /^(?:loading|please wait|redirecting|(?:(?:页面|数据)?(?:正在)?加[载載]中?|正在跳转)(?:[，,]请稍[候后等])?|请稍[候后等]|読み込み中)[ .…。]*$/,
  // A template that no script has filled in.
  /^\{\{[^{}]+\}\}$/,
  /(?:请|請|需要)(?:先)?(?:启用|啟用|开启|開啟|打开|允许)(?:浏览器的?)? ?javascript|浏览器不支持 ?javascript|javascript ?を有効に|(?:aktivieren sie|activer|activez|habilita|activa|включите) javascript/,
)

/** Each kind of wall, and how many letters of other text may stand beside each of its sentences. */
const WALLS: ReadonlyArray<readonly [JunkReason, RegExp, number]> = [
  ["verification", VERIFICATION, 200],
  ["login", LOGIN, 120],
  ["needs-script", NEEDS_SCRIPT, 100],
]

const count = (text: string, pattern: RegExp): number => text.length - text.replace(pattern, "").length

/** A Chinese, Japanese or Korean character says about as much as three letters. */
const lettersIn = (text: string): number =>
  count(text, /[\p{L}\p{N}]/gu) + 2 * count(text, /[\u3040-\u9fff\uac00-\ud7af]/g)

// oxlint-disable-next-line no-control-regex
const CONTROLS = /[\0-\x07\x0e-\x1a\x1c-\x1f]/g
const FILE_SIGNATURE = /^(?:%PDF-\d\.\d\s*(?:%|\d+ \d+ obj|$)|.?PNG\s.{0,9}IHDR|GIF8[79]a\S|.{4,6}JFIF\W)/s

const isBinary = (sample: string): boolean =>
  FILE_SIGNATURE.test(sample) || count(sample, CONTROLS) > 2 + sample.length / 50

/** What each common misreading fills a text with, and the share of the text that shows it. */
const MISREADINGS: ReadonlyArray<readonly [RegExp, number]> = [
  // Bytes that the chosen encoding does not have. A few lost accents leave a text readable.
  [/\ufffd|ï¿½|(?:锟斤拷){2}/g, 0.15],
  [/\?{4,}/g, 0.4],
  // Any other script read as Latin: accented letters, each followed by more of the upper half.
  [/[À-ÿ][\x80-ÿŒœŠšŸŽžƒˆ˜–-›€™]+/g, 0.35],
  // The commonest characters and marks of UTF-8, read as GBK and as Shift_JIS.
  [/[锛銆鐨鈥涓鍦浜鏄浠鍙鏈鎴鐢鍏鍒璁鏂鍚绋搴閲鎵鏃瀹]/g, 0.1],
  [/[縺繧繝]/g, 0.1],
]

const isGarbled = (prose: string): boolean => {
  const text = prose.replace(/[\s|#*_-]+/g, "")
  return MISREADINGS.some(([pattern, share]) => count(text, pattern) > Math.max(8, share * text.length))
}

const LINK = /!?\[([^[\]]*)\]\([^()\s]*(?: "[^"\n]*")?\)/g
const CODE = /```[^]*?```|`[^`\n]+`/g
const QUOTATION = /"[^"\n]+"|“[^“”\n]+”|「[^「」\n]+」|^ *>.*/gm

const JSON_ERROR = /^\{\s*"error"\s*:\s*\{[^{}]*?"message"\s*:\s*"([^"]+)"/
const SITE_NAME = / [|-] /

/** A page about walls quotes them, so quotations are left out. */
const sentencesOf = (prose: string): Array<string> =>
  prose
    .replace(CODE, " ")
    .replace(QUOTATION, " ")
    .split(/\n|(?<=[.!?]) |[。！？]/)
    .map((sentence) => sentence.replace(/^[\s#*_-]+|[*_]/g, "").trim())
    .filter((sentence) => sentence.length < 250)

const wallIn = (title: string, text: string): JunkReason | undefined => {
  if (ABOUT.test(title)) return undefined
  // A wall's menus are not text of its own.
  const prose = JSON_ERROR.exec(text)?.[1] ?? text.replace(LINK, " ")
  const [named, sentences] = [sentencesOf(title), sentencesOf(prose)]
  const letters = lettersIn(title + prose)
  if (letters < FORM_LETTERS && FORM_TITLE.test(title) && sentences.some((each) => FORM_FIELD.test(each)))
    return "login"
  return WALLS.find(([, phrases, allowance]) => {
    const isWall = (sentence: string): boolean => phrases.test(sentence) && !ABOUT.test(sentence)
    const said = [...named, ...sentences].filter(isWall)
    const others = letters - lettersIn(said.join(""))
    // A reference names its page for the wall too, and then explains it.
    const weight = sentences.some(isWall) ? Math.min(new Set(said).size, 4) : SITE_NAME.test(title) ? 0.25 : 1
    return said.length > 0 && others <= allowance * weight
  })?.[0]
}

/** Says why a reader's result is junk, or nothing if it is a page. It reads only the start, so it is cheap. */
export const junkReason = (page: { title?: string | undefined; text: string }): JunkReason | undefined => {
  const sample = page.text.trimStart().slice(0, SAMPLE)
  if (isBinary(sample)) return "binary"
  if (isGarbled(sample.replace(LINK, "$1").replace(CODE, ""))) return "garbled"
  // Walls are short.
  if (sample.length === SAMPLE) return undefined
  const wall = wallIn(page.title?.slice(0, 200) ?? "", sample)
  return wall ?? (/[^\s#*_|>-]/.test(sample) ? undefined : "empty")
}
