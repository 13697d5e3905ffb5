"""Posts each finished result to a chat webhook: python webhook.py TV_LINK WEBHOOK_URL

TV_LINK is the one that Upcard prints. Its code shows this script no more than the TV shows.
If UPCARD_SECRET is set, the address alone will do.
"""

import json
import os
import sys
from urllib.parse import urlsplit
from urllib.request import Request, urlopen


def post(webhook: str, text: str) -> None:
    # Discord reads "content" and Slack reads "text". A character's name must not ping anyone.
    body = {"content": text, "text": text.replace("<", "&lt;"), "allowed_mentions": {"parse": []}}
    headers = {"Content-Type": "application/json", "User-Agent": "upcard-webhook"}
    urlopen(Request(webhook, json.dumps(body).encode(), headers), timeout=10).close()


def main(tv_link: str, webhook: str) -> None:
    posted = None
    headers = {"Authorization": f"Bearer {secret}"} if (secret := os.environ.get("UPCARD_SECRET")) else {}
    for line in urlopen(Request(urlsplit(tv_link)._replace(path="/api/stream").geturl(), headers=headers)):
        if not line.startswith(b"data: ") or not (view := json.loads(line[6:])):
            continue
        finished = [result for result in view["results"] if not result["open"] and result["headline"]]
        if posted is None:
            posted = {result["id"] for result in finished}
            print("Listening for results.", flush=True)
        for result in finished:
            if result["id"] not in posted:
                posted.add(result["id"])
                post(webhook, " · ".join(filter(None, [result["title"], result["line"], result["headline"]])))


if __name__ == "__main__":
    main(*sys.argv[1:])
