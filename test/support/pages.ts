// Made-up pages, each in the markup of a kind of site.
const menu = (names: string) =>
  `<ul>${names
    .split(" ")
    .map((name, at) => `<li><a href="/c/${at}">${name}</a></li>`)
    .join("")}</ul>`

const headlines = (...titles: string[]) =>
  `<ul>${[...titles, ...titles.map((title) => `${title}（图）`)].map((title, at) => `<li><a href="/n/${at}.html">${title}</a><span>03-1${at}</span></li>`).join("")}</ul>`

export const NEWS = [
  "The harbour ferry will run through the night from March, the city said on Tuesday, after a trial drew twice as many passengers as planners had expected.",
  "Boats will leave the north quay every forty minutes. Fares stay as they are, and bicycles will still travel free, although cars must be booked a day ahead.",
  "“People work late, and they should be able to get home,” a spokeswoman said. She added that two more crews would be hired before the summer.",
  "Residents near the quay have asked for quieter engines. The first electric boat is due next year, and the rest of the fleet is to follow within five.",
  "The council votes on the budget next week.",
]

export const newsPage = `<!doctype html><html><head><title>Night ferries to start in March | Harbour Post</title>
<meta property="og:type" content="article"><meta property="article:published_time" content="2026-02-03T08:00:00Z"></head><body>
<div class="cookie-banner"><p>We use cookies to improve your visit. By going on, you agree to our privacy policy.</p></div>
<header><nav>${menu("Home World Business Sport Culture Weather Opinion")}</nav></header>
<main><article><h1>Night ferries to start in March</h1><div class="article-body">${NEWS.map((text) => `<p>${text}</p>`).join("")}</div>
<div class="share">${menu("Facebook Email Print")}</div></article>
<section class="related"><h2>Related stories</h2>${headlines("Bridge repairs run late again", "New tram line opens to the airport")}</section>
<div id="comments"><h2>Comments</h2><ol class="comment-list"><li class="comment"><p>About time too, I have been waiting years for this to happen.</p></li></ol></div></main>
<footer><p>© 2026 Harbour Post. All rights reserved. No part may be copied without our written consent.</p></footer></body></html>`

export const REPORT = [
  "记者昨日从市交通局获悉，江心洲渡口将于下月起开通夜间航班，每四十分钟一班，票价保持不变。",
  "据介绍，去年秋天的试运行期间，夜间客流量达到预期的两倍，其中七成乘客是在对岸工业园上夜班的工人。",
  "渡口负责人表示，为保障夜航安全，码头已经更换了全部照明设备，并新增两组船员。",
  "首艘电动渡船预计明年下水。",
]

/** No semantic tags, and no names in English. */
export const portalPage = `<html><head><title>江心洲渡口下月开通夜航_本地_江城网</title></head><body>
<div class="dh">${menu("首页 新闻 财经 体育 娱乐 汽车 房产 教育 科技 旅游")}</div>
<div class="w1000"><div class="wz">当前位置：<a href="/">首页</a> &gt; <a href="/bd">本地</a> &gt; 正文</div>
<div class="zuo"><div class="bt">江心洲渡口下月开通夜航</div><div class="ly">2026年02月03日 08:15 来源：江城日报</div>
<div class="zw">${REPORT.map((text) => `　　${text}`).join("<br><br>")}</div>
<div class="xg"><h3>相关阅读</h3>${headlines("跨江大桥维修再次延期", "机场有轨电车今日正式通车", "老城区三条道路改为单行")}</div></div>
<div class="you"><h3>热点排行</h3>${headlines("本周末将迎来大幅降温", "春季招聘会提供岗位八千个", "市图书馆延长开放时间")}</div></div>
<div class="db">${menu("关于我们 联系方式 广告服务")}<p>江城网版权所有，未经书面授权，不得转载或建立镜像。</p><p>江ICP备00000000号</p></div></body></html>`

export const POSTS = [
  "家里的路由器最近每天晚上都会断流，重启之后能好一个小时。光猫是桥接的，固件已经升到最新，请问还可能是什么原因？",
  "先换个电源试试，我的就是电源老化。",
  "晚上邻居都在用，信道太挤了。进后台把信道固定到一个没人用的，再把频宽调低一档，应该就稳了。",
  "同样的问题，蹲一个答案",
  "换了电源，两天没再断过，谢谢各位！",
]

const post = (text: string, at: number) => `<div id="post_${at}"><table id="pid${at}" class="plhin"><tr>
<td class="pls" rowspan="2"><div class="pls favatar"><div class="pi"><div class="authi"><a href="/u/${at}" class="xw1">网友${at}号</a></div></div>
<div class="tns xg2"><table><tr><th><p><a href="/t">${at + 3}</a></p>主题</th><th><p><a href="/p">4${at}</a></p>帖子</th><td><p>12${at}</p>积分</td></tr></table></div>
<p><em><a href="/g">中级会员</a></em></p><ul class="xl xl2 o cl"><li class="pm2"><a href="/pm">发消息</a></li></ul></div></td>
<td class="plc"><div class="pi"><strong><a href="/f/${at}">${at + 1}楼</a></strong><div class="pti"><div class="authi"><em>发表于 2026-2-3 1${at}:20:11</em><span class="pipe">|</span><a href="/o">只看该作者</a></div></div></div>
<div class="pct"><div class="pcb"><div class="t_fsz"><table><tr><td class="t_f" id="postmessage_${at}">${text}<span style="display:none">x7 k$ q2</span></td></tr></table></div></div></div></td></tr>
<tr><td class="plc"><div class="po hin"><div class="pob cl"><em><a class="fastre" href="/r">回复</a></em><p><a href="/j">使用道具</a> <a href="/j">举报</a></p></div></div></td></tr></table></div>`

/** Laid out in tables, as Discuz does. */
export const forumPage = `<html><head><title>路由器每晚断流 - 网络设备 - 江城论坛</title></head><body id="nv_forum" class="pg_viewthread">
<div id="hd"><div id="nv">${menu("门户 论坛 导读 排行榜 家园 帮助")}</div></div>
<div id="wp" class="wp"><div id="pt" class="bm cl"><a href="/">论坛</a> › <a href="/f">网络设备</a></div><div id="ct" class="wp cl"><div id="postlist" class="pl bm">
<table><tr><td class="pls"><span>查看: 812</span>|<span>回复: 4</span></td><td class="plc"><h1 class="ts"><span id="thread_subject">路由器每晚断流</span></h1></td></tr></table>
${POSTS.map(post).join("")}</div>
<div id="f_pst" class="pl bm"><form><div class="pt hm">您需要登录后才可以回帖 <a href="/l">登录</a> | <a href="/r">立即注册</a></div></form></div></div></div>
<div id="ft" class="wp cl">${menu("手机版 小黑屋 江城论坛")}<p class="xs0">GMT+8, 2026-2-5 09:12, Processed in 0.04 second(s), 21 queries.</p></div></body></html>`
