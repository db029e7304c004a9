// Pages in the markup of well-known Chinese sites and site programs. The text is made up.
export const STORY = [
  "为方便沿江居民出行，市交通运输局决定自下月一日起，恢复北码头至江心洲的轮渡航线。",
  "新航线每天开行十二班，首班六时三十分，末班十九时。遇大雾或大风天气，将临时停航。",
  "票价两元，老人和学生免费。",
  "据介绍，两艘新船均为纯电动船，每艘可载客二百人，并留有自行车位，充电一次可往返六趟。",
  "有关负责人表示，明年还将改造南码头，届时乘客可在码头直接换乘公交车和地铁。",
]
export const REPLIES = [
  "家里的路由器每到晚上就断线，重启以后能好一会儿，换过网线也没用，请问可能是什么原因？",
  "先看看光猫的灯是不是红的",
  "我也遇到过，是电源适配器老化了，换一个就好。",
  "信道太挤了吧 改成5G试试",
  "谢谢各位，换了电源，两天没断了。",
]
/** Words of the menus, footers, lists of other pages and boxes about a post's author. */
export const CLUTTER = /首页|ICP|记者昨日|本文介绍|只看该作者|积分|加载更多|乱码干扰/

const each = (items: ReadonlyArray<string>, write: (item: string, at: number) => string) => items.map(write).join("")
const MENU = each(
  "首页 新闻 政务 服务 互动 数据 专题 视频 图片 财经 体育 科技".split(" "),
  (name) => `<a href="/${name}">${name}</a> `,
).repeat(4)
const TOPICS = [
  "全市秋粮收购工作进展顺利",
  "三条地铁新线年底同步开通运营",
  "今冬供暖准备工作基本就绪",
  "老旧小区加装电梯有了新办法",
  "城东湿地公园迎来首批越冬候鸟",
  "下周气温明显下降请注意添衣",
]
const HOT = `<ul>${each(TOPICS, (topic, at) => `<li><a href="/n/${at}">热点：${topic}</a><span>2024-05-1${at}</span></li>`)}</ul>`
const FOOT =
  "主办单位：江城信息中心 地址：江城市沿江大道1号 邮编：430000<br>江ICP备05000001号 建议使用1024×768分辨率浏览。"
const TITLE = "北码头轮渡下月恢复运营"
const QUESTION = "路由器晚上总是断线"
const paragraphs = each(STORY, (text) => `<p>${text}</p>`)

export const ARTICLE_SITES = {
  "a government portal laid out in tables": `<title>${TITLE}_江城市人民政府</title><table><tr><td>${MENU}</td></tr></table>
    <table><tr><td>当前位置：</td><td><a href="/">首页</a> &gt; <a href="/a">通知公告</a></td></tr>
    <tr><td width=200>${HOT}</td><td><b>${TITLE}</b><br><br>${each(STORY, (text) => `　　${text}<br><br>`)}</td></tr>
    <tr><td>【<a href="javascript:print()">打印本页</a>】</td><td>【<a href="javascript:close()">关闭窗口</a>】</td></tr></table>
    <table><tr><td>${FOOT}</td></tr></table>`,
  "a government portal made with TRS": `<title>${TITLE}</title><div class=dh>${MENU}</div><div class=w1200><div class=dqwz><a href="/">首页</a></div>
    <div class=bt>${TITLE}</div><div class=ly>发布时间：2024-05-20 来源：市交通运输局 字号：大 中 小</div>
    <div id=zoom><div class=TRS_Editor>${each(STORY, (text) => `<div><font face=宋体>　　${text}</font></div>`)}</div></div>
    <div class=ewm>扫一扫在手机打开当前页</div><div class=xgxw>${HOT}</div></div><div class=db>${FOOT}</div>`,
  "a news portal with comments": `<title>${TITLE}|轮渡_江城网</title><div class=daohang>${MENU}</div><div class=zuo><h1>${TITLE}</h1>
    <div class=neirong>${paragraphs}</div><div class=pinglun>${each(TOPICS, (topic) => `<div><a href="/u">江城网友</a><p>精彩点评：${topic}，希望越来越好！</p></div>`)}</div></div>
    <div class=tuijian>${each(TOPICS, (topic) => `<div><h3><a href="/n">${topic}</a></h3><p>热点：记者昨日从有关部门获悉，${topic}，各项措施正在抓紧落实，市民可通过热线了解详情……</p></div>`)}</div><div>${FOOT}</div>`,
  WeChat: `<title></title><div id=js_article class=rich_media><h1 class=rich_media_title>${TITLE}</h1>
    <div id=meta_content class=rich_media_meta_list><a href="javascript:;">江城发布</a></div>
    <div class="rich_media_content" id="js_content" style="visibility: hidden; opacity: 0;"><section><section>${each(STORY, (text) => `<section><span leaf="">${text}</span></section><p><br></p>`)}</section></section></div>
    <div class=qr_code_pc><p>微信扫一扫<br>关注该公众号</p></div><div style="display:none">${FOOT}</div></div><script></script>`,
  CSDN: `<title>${TITLE}-CSDN博客</title><div id=csdn-toolbar>${MENU}</div><div class="container clearfix" id=mainBox><main><div class=blog-content-box>
    <div class=article-header-box><h1 class=title-article>${TITLE}</h1><div class=article-info-box>于 2024-05-20 10:00:00 发布 阅读量1.2k</div></div>
    <article class=baidu_pl><div id=article_content class="article_content clearfix"><div id=content_views class=markdown_views>${paragraphs}</div></div></article></div>
    <div class=recommend-box>${each([...TOPICS, ...TOPICS], (topic) => `<div class=recommend-item-box><div class=title-box><a href="/b">${topic}</a></div><div class=desc-box><a href="/b"><div class=desc>热点：本文介绍了${topic}的背景和做法，并总结了常见的问题，供大家参考。</div></a></div></div>`)}</div>
    </main><aside class=blog_container_aside><dl><dt>1024<dd>积分</dl>${HOT}</aside></div>`,
}

export const FORUM_SITES = {
  Discuz: `<title>${QUESTION} - 网络 - Powered by Discuz!</title><div id=hd><div id=nv>${MENU}</div></div><div id=wp class=wp><div id=postlist class="pl bm">
    <table><tr><td class=pls>查看: 812 | 回复: 4</td><td class=plc><h1 class=ts><span id=thread_subject>${QUESTION}</span></h1></td></tr></table>
    ${each(
      REPLIES,
      (
        text,
        at,
      ) => `<div id=post_${at}><table id=pid${at} class=plhin><tr><td class=pls rowspan=2><div class=pi><div class=authi><a href="/u${at}">用户${at}</a></div></div>
      <div class="tns xg2"><table><th><p><a href="/t">1${at}</a></p>主题</th><th><p><a href="/p">8${at}</a></p>帖子</th><td><p>30${at}</p>积分</td></table></div><p><em><a href="/g">中级会员</a></em></p></td>
      <td class=plc><div class=pi><strong><a href="/f">${at + 1}楼</a></strong><div class=authi><em>发表于 2024-5-20 21:0${at}</em> | <a href="/o">只看该作者</a></div></div>
      <div class=pct><div class=pcb><div class=t_fsz><table><tr><td class=t_f id=postmessage_${at}>${text}<font class=jammer>乱码干扰 x7</font><br></td></tr></table></div></div></div></td></tr>
      <tr><td class=plc><div class=po><a href="/r">回复</a> <a href="/j">使用道具</a> <a href="/b">举报</a></div></td></tr></table></div>`,
    )}</div></div><div id=ft>${FOOT}</div>`,
  Tieba: `<title>${QUESTION}【路由器吧】_百度贴吧</title><div id=head>${MENU}</div><div class=left_section><h3 class=core_title_txt>${QUESTION}</h3><div class=p_postlist id=j_p_postlist>
    ${each(
      REPLIES,
      (
        text,
        at,
      ) => `<div class="l_post l_post_bright j_l_post"><div class=d_author><ul class=p_author><li class=d_name><a href="/u">用户${at}</a><li class=l_badge><a href="/l"><div>初级粉丝</div><div>${at}</div></a></ul></div>
      <div class=d_post_content_main><div class=p_content><cc><div id=post_content_${at} class="d_post_content j_d_post_content">${text}</div></cc></div>
      <div class=core_reply><div class=post-tail-wrap><span>IP属地:江苏</span><span class=tail-info>${at + 1}楼</span><span class=tail-info>2024-05-20 21:0${at}</span><a href="#">回复</a></div></div></div></div>`,
    )}</div></div>
    <div class=right_section>${HOT}</div><div id=footer>${FOOT}</div>`,
  Zhihu: `<title>${QUESTION}？ - 知乎</title><div id=root><header class=AppHeader>${MENU}</header><main class=App-main><div class=QuestionHeader><h1 class=QuestionHeader-title>${QUESTION}？</h1>
    <div class=QuestionRichText><span class="RichText ztext">${REPLIES[0]}</span></div></div><div class=Question-main><div class=Question-mainColumn>
    ${each(
      REPLIES.slice(1),
      (
        text,
        at,
      ) => `<div class=List-item><div class="ContentItem AnswerItem"><div class=AuthorInfo><a href="/p">用户${at}</a></div>
      <div class=RichContent><div class=RichContent-inner><span class="RichText ztext" itemprop=text><p>${text}</p></span></div><div class=ContentItem-time><a href="/a">发布于 2024-05-20 21:0${at}</a></div>
      <div class=ContentItem-actions><button>赞同 ${at}</button><button>分享</button></div></div></div></div>`,
    )}<button>加载更多</button></div>
    <div class=Question-sideColumn>${HOT}<footer>${FOOT}</footer></div></div></main></div>`,
}
