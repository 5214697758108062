"""The user's proxy settings, as the HTTP library needs them."""

import os

VARIABLES = ("all_proxy", "http_proxy", "https_proxy")


def respell_socks_proxies() -> None:
    """GNOME and many proxy clients export `socks://`, which httpx refuses. They mean SOCKS 5."""
    for name, address in list(os.environ.items()):
        if name.lower() in VARIABLES and address.startswith("socks://"):
            os.environ[name] = address.replace("socks://", "socks5://", 1)
