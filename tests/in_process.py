"""A whole Upcard in the tests' own process, which spares starting Python and importing its libraries."""

import json

from benchmarks.running import Reply, Running
from server.hub import Hub
from server.storage.folder import DataFolder
from server.web.app import create_app


class InProcess(Running):
    """It answers as a running one does, but listens on no port."""

    def __init__(self, data, game=None, camera="none"):
        self.data, self.hub = data, Hub(DataFolder(data), game, camera)
        self.secret = self.hub.preferences.secret
        self.as_gm = {"Authorization": f"Bearer {self.secret}"}
        self.app = create_app(self.hub)
        self._client = self.app.test_client(use_cookies=False)

    def stop(self):
        if not self.hub.closed:
            self.hub.close()

    def request(self, path, body=None, headers=None):
        content = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        method, headers = "GET" if body is None else "POST", self.as_gm if headers is None else headers
        with self._client.open(path, method=method, data=content, headers=headers) as response:
            return Reply(response.status_code, response.headers, response.data)
