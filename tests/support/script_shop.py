"""The plain shop, with listings that a script builds."""

import json
import re

from tests.support.server import Answer
from tests.support.shop import PER_PAGE, Shop

SCRIPT = """
const box = document.querySelector("[data-department]"), button = document.querySelector("main button");
let page = box.children.length ? 1 : 0, busy = false, more = true;
async function load() {
  if (busy || !more) return;
  busy = true;
  const batch = await (await fetch(`/api/${box.dataset.department}?page=${++page}`)).json();
  box.insertAdjacentHTML("beforeend", batch.cards);
  more = batch.more;
  busy = false;
  if (!more) button?.remove();
}
button?.addEventListener("click", load);
if (document.querySelector(".sentinel")) {
  addEventListener("scroll", () => innerHeight + scrollY >= document.body.scrollHeight - 5 && load());
}
if (!page) load();
"""


class ScriptShop(Shop):
    """Department 0 is empty until its script runs; 1 has a "load more" button; 2 loads more on scrolling."""

    def __init__(self, products=75):
        super().__init__(products, departments=3)

    def __call__(self, hit):
        path = re.sub(r"^https?://[^/]+", "", hit.path)
        if path == "/shop.js":
            return Answer(SCRIPT, headers={"Content-Type": "text/javascript"})
        if found := re.fullmatch(r"/api/(\d+)\?page=(\d+)", path):
            batch = self.batch(int(found[1]), int(found[2]))
            return Answer(json.dumps(batch), headers={"Content-Type": "application/json"})
        return super().__call__(hit)

    def page(self, title, main):
        return super().page(title, main).replace("</body>", "<script>window.dataLayer = [];</script></body>")

    def batch(self, department, number):
        members = [n for n in self.products if n % self.departments == department]
        cards = self.cards(members[(number - 1) * PER_PAGE : number * PER_PAGE])
        cards = re.sub("</?ul[^>]*>", "", cards).replace("<li ", '<li style="height: 200px" ')
        return {"cards": cards, "more": number * PER_PAGE < len(members)}

    def listing(self, department, number):
        first = self.batch(department, 1)["cards"] if department else ""
        end = '<div class="sentinel"></div>' if department == 2 else "<button>Load more</button>"
        box = f'<ul class="products" data-department="{department}">{first}</ul>'
        return self.page(f"Department {department}", f'{box}{end}<script src="/shop.js"></script>')
