from charset_normalizer import from_bytes


def guess_encoding(data: bytes) -> str:
    matches = from_bytes(data)
    best = matches.best()
    if best is None or any("cp1252" in m.could_be_from_charset and m.chaos <= best.chaos for m in matches):
        return "cp1252"
    return best.encoding
