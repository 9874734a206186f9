"""The `[sources]` table: where papers come from."""

from typing import Annotated, Self
from urllib.parse import urlsplit

from pydantic import Field, model_validator

from ledger.records.base import Model, OneOrMany

ARXIV_INTERVAL = 3.0  # https://info.arxiv.org/help/api/tou.html
CATEGORY_PATTERN = r"^[a-z]+(-[a-z]+)?(\.[A-Za-z]+(-[a-z]+)?)?$"

Address = Annotated[str, Field(pattern=r"^https?://[^\s/?#]+[^\s?#]*$")]
Category = Annotated[str, Field(pattern=CATEGORY_PATTERN)]


class SourceSettings(Model):
    """Categories to watch and the addresses of the services."""

    categories: Annotated[list[Category], OneOrMany] = Field(
        ["quant-ph", "cs.LG", "cs.ET", "physics.comp-ph", "cond-mat.str-el", "hep-lat"],
        min_length=1,
        description="The arXiv categories to watch. Outside quant-ph only topic matches count.",
    )
    rss_url: Address = Field("https://rss.arxiv.org/rss", description="arXiv's RSS; `/CATEGORY+CATEGORY` is appended.")
    oai_url: Address = Field("https://oaipmh.arxiv.org/oai", description="arXiv's OAI-PMH endpoint.")
    api_url: Address = Field("https://export.arxiv.org/api/query", description="arXiv's search API.")
    files_url: Address = Field("https://export.arxiv.org", description="The host of `/pdf/ID` and `/src/ID`.")
    crossref_url: Address = Field("https://api.crossref.org", description="Crossref's REST API.")
    openalex_url: Address = Field("https://api.openalex.org", description="OpenAlex's REST API.")
    patents_url: Address = Field("https://patents.google.com", description="The host of `/patent/NUMBER`.")
    contact: str | None = Field(
        None, pattern=r"^[!-~]+@[!-~]+$", description="An e-mail address, sent so that a service can reach you."
    )
    interval: float = Field(
        ARXIV_INTERVAL, ge=0, le=600, description="Seconds between requests to arXiv, and the unit of back-off."
    )
    timeout: float = Field(60, gt=0, le=3600, description="Seconds to wait for a service that has gone silent.")
    max_wait: float = Field(120, ge=0, le=3600, description="The most seconds of back-off for one request.")

    @model_validator(mode="after")
    def _obeys_arxiv(self) -> Self:
        hosts = (urlsplit(url).hostname for url in (self.rss_url, self.oai_url, self.api_url, self.files_url))
        if self.interval < ARXIV_INTERVAL and any(f".{host}".endswith(".arxiv.org") for host in hosts):
            raise ValueError(
                "arXiv's terms ask for an interval of at least 3 seconds. "
                "A shorter one needs rss_url, oai_url, api_url and files_url to point at a mirror"
            )
        return self
