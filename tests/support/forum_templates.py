"""Thread pages in several manners of markup, each a function from a post to its HTML."""

from dataclasses import dataclass

from navspider.page import Page

TITLE = "Sharpening - by hand?"
BOARD = "Hand tools"
SIGNATURE = "Measure twice and cut once, as my grandfather never did in all his years at the bench."
NAMES = ["ash_and_elm", "Mira K", "oldplane", "Tenon99", "brace and bit"]
TEXTS = [
    "My chisels go dull within the hour. Is a guide worth buying, or should I learn to hold the angle by hand?",
    "Learn it by hand. It takes a week, and after that you will sharpen far more often.",
    "Thanks!",
    "A strop made the difference for me, more than any of the stones did.",
    "I use a guide for narrow blades only, because they rock so easily.",
]


@dataclass
class Said:
    id: int
    author: str
    text: str
    day: int = 14

    @property
    def profile(self):
        return f'<a href="/member.php?u={len(self.author)}">{self.author}</a>'


def tables(post):
    return f"""<table id="post{post.id}"><tr><td class="head"><a name="post{post.id}">
    </a>03-{post.day}-2021, 09:05 PM</td>
    <td class="head">#<a href="/single?p={post.id}"><strong>{post.id % 7}</strong></a></td></tr>
    <tr><td class="left"><div>{post.profile}</div><div class="small">Senior Member</div>
    <div class="small"><div>Join Date: Mar 2009</div><div>Posts: 1,204</div></div></td>
    <td class="right"><div class="small"><strong>Re: {TITLE}</strong></div><hr>
    <div id="words_{post.id}">{post.text}</div><div>________<br>{SIGNATURE if post.id % 2 else ""}</div></td>
    </tr></table>"""


def bare_rows(post):
    return f"""<tr><td><b>{post.profile}</b></td><td>Posted: Sun Mar {post.day}, 2021 9:05 pm</td></tr>
    <tr><td>Joined: 02 Jan 2004</td><td>{post.text}</td></tr><tr><td><a href="#top">Back to top</a></td></tr>"""


def articles(post):
    return f"""<article class="entry" id="post-{post.id}"><section class="entry-user">
    <h4 class="entry-name">{post.profile}</h4>
    <h5 class="userTitle">Well-known member</h5><dl><dt>Joined</dt><dd>Jan 2, 2004</dd></dl></section>
    <div class="entry-main"><header><a href="/posts/{post.id}/"><time datetime="2021-03-{post.day}T21:05:00">
    Sunday at 9:05 PM</time></a></header><div class="formatted">{post.text}</div>
    <aside class="entry-signature"><div class="formatted">{SIGNATURE}</div></aside>
    <footer><a href="/reply?quote={post.id}">Reply</a></footer></div></article>"""


def unlinked_names(post):
    return f"""<div id="p{post.id}" class="blockpost"><h2><span><span>#2</span>
    <a href="/view?pid={post.id}#p{post.id}">2021-03-{post.day} 21:05:00</a></span></h2><div class="box">
    <div class="left"><dl><dt><strong>{post.author}</strong></dt><dd class="usertitle"><strong>Member</strong></dd>
    <dd><span>Registered: 2004-01-02</span></dd></dl></div><div class="right"><h3>Re: {TITLE}</h3>
    <div class="postmsg"><p>{post.text}</p><p class="postedit">Last edited by someone (2021-04-01 10:00:00)</p></div>
    <div class="postsignature postmsg"><hr><p>{SIGNATURE}</p></div></div><p><span>Offline</span></p></div></div>"""


def header_beside(post):
    return f"""<div id="post-{post.id}" class="reply-header">
    <span class="reply-date">March {post.day}, 2021 at 9:05 pm</span>
    <a href="/topic/sharpening/#post-{post.id}">#{post.id}</a></div><div class="item-{post.id} reply">
    <div class="reply-author"><a href="/users/x/"><span class="author-name">{post.author}</span></a>
    <div class="author-role">Participant</div></div><div class="reply-content"><p>{post.text}</p></div></div>"""


def microdata(post):
    return f"""<div class="crawler-post"><div class="meta"><span itemprop="author"><a href="/u/x">
    <span itemprop="name">{post.author}</span></a></span> <time datetime="2021-03-{post.day}T21:05:00">March 2021</time>
    <span itemprop="position">2</span></div><div class="post" itemprop="text"><p>{post.text}</p></div>
    <span class="post-likes">2 Likes</span></div>"""


def german_list(post):

    return f"""<li id="beitrag_{post.id}">
    <div class="kopf"><span class="datum">{post.day}.03.2021, <span>21:05</span></span></div>
    <div class="wer"><a href="/mitglied/3"><b>{post.author}</b></a><dl><dt>Registriert seit</dt>
    <dd>02.01.2004</dd></dl></div>
    <div class="was"><blockquote class="postcontent">{post.text}</blockquote></div>
    <blockquote class="signature">{SIGNATURE}</blockquote></li>"""


TEMPLATES = [tables, bare_rows, articles, unlinked_names, header_beside, microdata, german_list]


def said(count):
    return [Said(501 + n, NAMES[n % 5], TEXTS[n % 5], 14 + n) for n in range(count)]


def thread_html(template, posts, more="", head=""):
    holder = {bare_rows: "table", german_list: "ol"}.get(template, "div")
    return f"""<html><head><title>{TITLE} - The Joiners' Bench Community</title>{head}</head><body>
    <h1><a href="/">The Joiners' Bench Community</a></h1>
    <p class="notice">Welcome! You are reading as a guest, and have to register before you can ask or answer.</p>
    <p><a href="/">Forums</a> » <a href="/board/2">{BOARD}</a></p><h2>{TITLE}</h2>
    <{holder} class="list">{"".join(map(template, posts))}</{holder}>{more}
    <div class="footer">All times are UTC. The time now is 10:15 AM. Copyright 2021, the members of the bench.</div>"""


def thread_page(template, posts, more="", url="https://bench.example/topic/7", head=""):
    return Page(thread_html(template, posts, more, head), url)
