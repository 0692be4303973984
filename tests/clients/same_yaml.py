"""Checks that openapi.yaml says the same in YAML 1.1, where `off` is false and 18:00 is 1080, as in YAML 1.2."""

import json
import sys
from difflib import unified_diff
from pathlib import Path

import ruamel.yaml
import yaml

ROOT = Path(__file__).parents[2]


def as_json(document: object) -> list[str]:
    # Both parsers make a date of a bare one. JSON has no dates, so that fails here.
    return json.dumps(document, indent=1).splitlines()


def main() -> None:
    text = (ROOT / "openapi.yaml").read_text(encoding="utf-8")
    old, new = yaml.safe_load(text), ruamel.yaml.YAML(typ="safe", pure=True).load(text)
    if difference := "\n".join(unified_diff(as_json(old), as_json(new), "YAML 1.1", "YAML 1.2", lineterm="")):
        sys.exit(difference)

    # Nor may both be wrong alike. The replies hold the awkward text: times, days, `off`, line ends, a byte order mark.
    examples = json.loads((ROOT / "src/http/openapi/examples.json").read_bytes())
    for operation in (operation for path in old["paths"].values() for operation in path.values()):
        (media,) = operation["responses"]["200"]["content"].values()
        if media.get("example") != examples[operation["operationId"]].get("reply"):
            sys.exit(f"YAML changes the reply of {operation['operationId']} to {media.get('example')!r}")


if __name__ == "__main__":
    main()
