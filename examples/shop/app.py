"""The shop's HTTP routes."""

from flask import Flask, Response, abort, jsonify, request, send_file, session

import documents
import partners
from store import Store

app = Flask(__name__)
app.config.from_prefixed_env()
store = Store("shop.db")


def current_customer() -> int:
    if "customer_id" not in session:
        abort(401)
    return int(session["customer_id"])


@app.get("/products")
def list_products() -> Response:
    search = request.args.get("q", "")
    sort = request.args.get("sort", "name")
    return jsonify(store.products(search, sort))


@app.get("/orders")
def list_orders() -> Response:
    sort = request.args.get("sort", "placed_at")
    return jsonify(store.orders(current_customer(), sort))


@app.get("/manuals")
def download_manual() -> Response:
    path = documents.find_manual(request.args["name"])
    if path is None:
        abort(404)
    return send_file(path)


@app.get("/invoices")
def download_invoice() -> Response:
    pdf = documents.read_invoice(current_customer(), request.args["name"])
    return Response(pdf, mimetype="application/pdf")


@app.get("/parcels/<code>")
def track_parcel(code: str) -> Response:
    return jsonify(status=partners.parcel_status(code))


@app.post("/webhooks/test")
def try_webhook() -> Response:
    webhook = partners.Webhook(url=request.form["url"], customer_id=current_customer())
    return jsonify(delivered=webhook.send("ping"))
