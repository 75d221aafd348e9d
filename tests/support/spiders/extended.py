"""Subclasses of the navigator, spider middlewares and pipelines, as users write them."""

import json
from dataclasses import dataclass
from decimal import Decimal

import attrs
import scrapy
from scrapy.exceptions import CloseSpider

from navspider.pipelines import current_page
from navspider.spiders.navigator import Navigator


@dataclass
class Review:
    id: str
    stars: int
    job: str


@attrs.define
class Heading:
    url: str
    heading: str


class Notice(scrapy.Item):
    type = scrapy.Field()
    fee = scrapy.Field()


class Reviews(Navigator):
    name = "reviews"
    language = "en"

    def parse(self, response):
        yield from super().parse(response)
        yield Notice(type="notice", fee=Decimal("4.90"))
        if "/product/" in response.url:
            number = response.url.rpartition("/")[2]
            yield Heading(response.url, response.css("h1::text").get())
            for _ in range(2):
                yield response.follow(f"/reviews/{number}?in={self.language}", self.reviews, cb_kwargs={"of": number})

    async def reviews(self, response, of):
        for review in response.json():
            yield Review(f"{of}-{review['by']}", review["stars"], "joiner")


class Unsaveable(Navigator):
    name = "unsaveable"

    def parse(self, response):
        for number in range(40):
            yield response.follow(f"/reviews/{number}", lambda response: None)


class EveryLink(Navigator):
    name = "every-link"

    def parse(self, response):
        yield {"url": response.url, "title": response.css("title::text").get()}
        yield from response.follow_all(css="a")
        yield response.follow("/unlinked")


class Elsewhere(Navigator):
    name = "elsewhere"

    def __init__(self, domain=None, **arguments):
        super().__init__(**arguments)
        self.allowed_domains = domain and [domain]

    def parse(self, response):
        for host in ("friend.test", "stranger.test"):
            yield scrapy.Request(f"http://{host}/link")
            yield scrapy.Request(f"http://{host}/api", self.ignore)

    def ignore(self, response):
        pass


class Forms(Navigator):
    name = "forms"
    max_pages = 50

    def __init__(self, home, **arguments):
        super().__init__(**arguments)
        self.start_urls = [home]

    async def start(self):
        home = self.start_urls[0]
        yield {"note": "from the start"}
        yield scrapy.Request(f"{home}/moved", self.arrived, meta={"colour": "red"})
        yield scrapy.Request(f"{home}/missing", self.arrived, errback=self.error)

    def arrived(self, response):
        return {"arrived": response.url, "colour": response.meta["colour"]}

    def error(self, failure):
        yield {"missing": failure.value.response.status}


class Faulty(Navigator):
    name = "faulty"

    def parse(self, response):
        if response.url.endswith("/product/2"):
            raise CloseSpider if getattr(self, "closes", "") else KeyError("weight")


class Picking:
    async def process_start(self, start):
        async for request in start:
            yield request.replace(headers={"X-Mark": "start"})

    async def process_spider_output(self, response, result):
        async for output in result:
            if isinstance(output, scrapy.Request):
                if not output.url.endswith("/product/1"):
                    yield output.replace(headers={"X-Mark": response.url})
            elif not output.get("name", "").endswith("No. 2"):
                yield {**output, "via": response.url}


class Breaking:
    async def process_spider_output(self, response, result):
        async for output in result:
            if isinstance(output, dict) and output["name"].endswith("No. 2"):
                raise KeyError("weight")
            yield output


class Misdeclared:
    async def process_spider_output(self, outputs):
        yield outputs


class Returning:
    def process_spider_input(self, response):
        return response


class Forgiving:
    def process_spider_exception(self, response, exception):
        return [{"url": response.url, "problem": type(exception).__name__}]


class FromThePage:
    def process_item(self, item):
        page = current_page()
        return {**item, "page_title": page.title} if page and isinstance(item, dict) else item


class Types:
    def open_spider(self):
        self.names = set()

    def process_item(self, item):
        self.names.add(type(item).__name__)
        return item

    def close_spider(self):
        with open("types.json", "w") as file:
            json.dump(sorted(self.names), file)


class Voltage:
    def process_item(self, item):
        return item | {"input": "230 V"}
