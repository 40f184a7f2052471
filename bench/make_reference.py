"""Writes tests/models/reference.json: what transformers gives for a few inputs of our own."""

import json

import check_embeddings
import openclaw
import peers
import workloads

TEXTS = ["Café déjà vu: the Wi-Fi drops at 3 a.m.!", "ok", "包裹还没有到，请帮我查一下。"]
KEPT_DIMENSIONS = 12


def main() -> None:
    long = workloads.long_request()
    del long["questions"]["q"]["criteria"]["busy"]
    undescribed: openclaw.Json = {
        "state": {"b": [1.5, None], "text": "naïve\tquestion"},
        "questions": {
            "levels": {"type": "score", "criteria": [None, "Polite", {"tone": "rude"}]},
            "labels": {
                "type": "choice",
                "instructions": "",
                "criteria": {"data": None, "song": None},
            },
        },
    }
    network = peers.transformers_f32()
    decisions = [
        {
            "request": request,
            "tokens": sum(workloads.lengths(request)),
            "probabilities": [
                openclaw.probabilities(network, openclaw.encode(request["state"], question))
                for question in request["questions"].values()
            ],
        }
        for request in (workloads.triage(), undescribed, long)
    ]
    embeddings = {
        name: check_embeddings.reference_model(name)
        .encode(TEXTS, normalize_embeddings=True)[:, :KEPT_DIMENSIONS]
        .tolist()
        for name in check_embeddings.EMBEDDERS
    }
    reference = {"decisions": decisions, "texts": TEXTS, "embeddings": embeddings}
    path = workloads.ROOT / "tests/models/reference.json"
    path.write_text(json.dumps(reference, ensure_ascii=False, indent=1) + "\n")


if __name__ == "__main__":
    main()
