"""The requests that are timed."""

import json
from pathlib import Path
from typing import Any

import openclaw

ROOT = Path(__file__).resolve().parent.parent

DESKS = {
    "payroll": "Salaries, payslips and tax codes",
    "leave": "Holidays, sick days and parental leave",
    "laptops": "Broken, lost or slow computers",
    "accounts": "Passwords, sign-in and access rights",
    "network": "Wi-Fi, VPN and slow connections",
    "expenses": "Receipts, mileage and company cards",
    "travel": "Flights, trains and hotels for work",
    "building": "Desks, heating, lighting and parking",
    "hiring": "Open roles, interviews and referrals",
    "training": "Courses, conferences and certificates",
    "legal": "Contracts, licences and trademarks",
    "security": "Suspicious mail and leaked data",
    "buying": "Orders, suppliers and invoices",
    "benefits": "Pensions, insurance and gym passes",
    "phones": "Mobile plans, handsets and roaming",
    "printing": "Printers, scanners and paper",
    "catering": "The canteen, coffee and event food",
    "post": "Letters, parcels and couriers",
}


def triage() -> Any:
    return json.loads((ROOT / "examples/triage.json").read_text())


def choice(state: Any, instructions: str, criteria: dict[str, str]) -> Any:
    question = {"type": "choice", "instructions": instructions, "criteria": criteria}
    return {"state": state, "questions": {"q": question}}


def lengths(request: Any) -> list[int]:
    questions = request["questions"].values()
    return [len(ids) for each in questions for ids in openclaw.encode(request["state"], each)]


def long_request() -> Any:
    """A shift log, grown until each sequence is about 500 tokens."""
    outcomes = {"calm": "Nothing went wrong", "busy": "Many small faults", "bad": "A major outage"}
    request = choice("", "How did the shift go?", outcomes)
    for minute, topic in enumerate([*DESKS.values()] * 2):
        if max(lengths(request)) >= 490:
            break
        request["state"] += f"At 9:{minute:02} someone called about {topic.lower()}. "
    return request


def desk_requests() -> list[Any]:
    messages = [
        "My train to the client was cancelled, so can I claim the taxi that I took instead?",
        "The screen of my laptop has gone black",
        "How many days off do I have left?",
        "I clicked a strange link in a message this morning",
        "Can someone check this supplier agreement before Friday?",
        "It is freezing on the third floor",
        "I'd like to go to a database workshop in May",
        "My pay was short this month",
        "Has a package come for me?",
    ]
    return [
        choice({"message": each}, "Which desk should take this request?", DESKS)
        for each in messages
    ]


def built_in() -> dict[str, Any]:
    return {
        "short": triage(),
        "18 options": desk_requests()[0],
        "500 tokens": long_request(),
    }


def cases(data: Path, name: str) -> list[Any]:
    lines = (data / "eval" / f"{name}.jsonl").read_bytes().splitlines()
    return [{key: case[key] for key in ("state", "questions")} for case in map(json.loads, lines)]


def from_data(data: Path) -> dict[str, Any]:
    return {
        "triage.json": json.loads((data / "triage.json").read_text()),
        "massive-en": cases(data, "massive-en")[0],
        "longest pubmedqa": max(cases(data, "pubmedqa"), key=lambda case: sum(lengths(case))),
    }
