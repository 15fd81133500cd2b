"""Values and names that stores tend to get wrong."""

import json

VALUES = {
    "floats": "[0.1, 1.0, -0.0, 1e-320, 1.7976931348623157e308, 12345678901234567890123456789012345678901]",
    "nul and emoji": '"a\0b \\u0000 🌱 👩‍🌾 \U0010ffff"',
    "a bare number": "1.10",
    "nothing": "",
    "too many bytes for an item, in few characters": json.dumps("🌱" * 110_000, ensure_ascii=False),
    "5 MB": json.dumps("é" * 2_500_000, ensure_ascii=False),
}

ODD_NAMES = ["\0", "a\0b", "🌱", "a b/../%2F?#", "' OR ''='", "x" * 1000, "🌱" * 250]
IMPOSSIBLE_NAMES = ["", "x" * 1001, "🌱" * 251, "x" * 100_000, "half \ud83c"]


def large(mark):
    """A value too large for a DynamoDB item."""
    return json.dumps(f"{mark}" + "." * 450_000)
