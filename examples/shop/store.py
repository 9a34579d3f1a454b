"""Products and orders, in SQLite."""

import sqlite3
from contextlib import closing
from typing import Any

Row = dict[str, Any]

PRODUCT_ORDER = {"name": "name", "cheapest": "price", "newest": "added_at DESC"}


class Store:
    def __init__(self, path: str) -> None:
        self.path = path

    def connect(self) -> sqlite3.Connection:
        db = sqlite3.connect(self.path)
        db.row_factory = sqlite3.Row
        return db

    def products(self, search: str, sort: str) -> list[Row]:
        order = PRODUCT_ORDER.get(sort, "name")
        query = f"SELECT id, name, price FROM products WHERE name LIKE ? ORDER BY {order}"
        with closing(self.connect()) as db:
            return [dict(row) for row in db.execute(query, (f"%{search}%",))]

    def orders(self, customer_id: int, sort: str) -> list[Row]:
        query = f"SELECT id, total FROM orders WHERE customer_id = ? ORDER BY {sort}"
        with closing(self.connect()) as db:
            return [dict(row) for row in db.execute(query, (customer_id,))]
