"""Calls to the carrier and to customers' own systems."""

from dataclasses import dataclass
from urllib.parse import quote

import requests

CARRIER = "https://carrier.example.com"


def parcel_status(code: str) -> str:
    reply = requests.get(f"{CARRIER}/parcels/{quote(code, safe='')}", timeout=5)
    return reply.json()["status"]


@dataclass
class Webhook:
    url: str
    customer_id: int

    def send(self, event: str) -> bool:
        body = {"event": event, "customer": self.customer_id}
        return requests.post(self.url, json=body, timeout=5).ok
