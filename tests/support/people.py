"""A user's own kind and pipelines, and a firm's site for them."""

from datetime import date
from decimal import Decimal

from navspider.kinds import Field, Image, Kind, Price, Texts

PER_PAGE = 4


class Person(Kind):
    name = "person"
    fields = (Field("name", vital=True), "role", Price("fee"), Image("photo"), Texts("skills"))

    def parse(self, page):
        for card in page.css(".member"):
            yield {
                "id": card.attrib.get("data-id"),
                "name": card.css("h3"),
                "role": card.css(".role::text").get(),
                "fee": card.css(".fee"),
                "photo": card.css("img"),
                "skills": card.css("li"),
            }


class Careless(Person):
    name = "careless"

    def parse(self, page):
        if page.url.endswith("/team/sales"):
            raise KeyError("phone")
        return super().parse(page)


class AddsValues:
    """To all records but the first. `key`, `seed` and `started_at` are also names that MongoDB's documents use."""

    def process_item(self, item):
        if item["name"] == "Ann":
            return item
        added = {"=tax": Decimal("1.50"), "started_at": date(2020, 1, 2), "tags": {"b", "a", "c"}, "key": "k"}
        return item | added | {"seed": (1, 2), "posts": ["one"]}


class Firm:
    def __init__(self, ids=True):
        self.ids = ids
        self.teams = {
            "design": {"Ann": "Lead", "Bob": "Drafter", "Cyd": "Modeller"},
            "sales": {"Dee": "Manager", "Eli": "Agent"},
        }

    def __call__(self, hit):
        team = hit.path.removeprefix("/team/")
        team, _, number = team.partition("?page=")
        if team in self.teams:
            members, page = list(self.teams[team].items()), int(number or 1)
            body = "".join(self._card(*member) for member in members[(page - 1) * PER_PAGE : page * PER_PAGE])
            if page * PER_PAGE < len(members):
                body += f'<div class="pagination"><a rel="next" href="/team/{team}?page={page + 1}">Next</a></div>'
        elif hit.path == "/":
            body = "<p>We have drawn houses, barns and bridges for the people of the valley since 1950.</p>"
        else:
            return None
        menu = "".join(f'<a href="/team/{team}">Our {team} team</a> ' for team in self.teams)
        return f"<html><title>Firm: {team}</title><nav>{menu}</nav><main><h1>About {team}</h1>{body}</main></html>"

    def _card(self, name, role):
        return f"""<div class="member" {f'data-id="{name.lower()}"' if self.ids else ""}><h3> {name} </h3>
            <img src="/{name}.jpg"><p class="role">{role}</p><p class="fee">1.200,50 €</p><li>CAD<li>Maps</div>"""
