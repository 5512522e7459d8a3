"""The few calls to nova's API that an upgrade needs, through openstacksdk."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..._base.errors import UpstepError

# Mitaka's, so every release since has it. Below 2.34 nova picks a live migration's destination
# before it answers, so "No valid host" comes back as the answer.
_MICROVERSION = "2.25"
_REQUEST_SECONDS = 300
_READ_RETRIES = 3
_CREDENTIALS = "Give an admin's credentials: upstep_nova_cloud and clouds.yaml, or the OS_* variables."


class ApiError(UpstepError):
    """A request that failed. `status` is None if nova gave no answer."""

    def __init__(self, message: str, *, status: int | None = None, fix: str = "") -> None:
        super().__init__(message, fix=fix)
        self.status = status


class Api:
    def __init__(self, cloud: str | None) -> None:
        try:
            import openstack
            from keystoneauth1.exceptions import ClientException
        except ImportError as error:
            raise UpstepError(
                "nova's API needs openstacksdk on the Ansible controller.", fix="pip install openstacksdk"
            ) from error
        self._failures = (ClientException, openstack.exceptions.SDKException)
        # Unlike keystoneauth, this can read the message in nova's errors.
        self._raise_from = openstack.exceptions.raise_from_response
        try:
            self._connection = openstack.connect(cloud=cloud or None, api_timeout=_REQUEST_SECONDS)
        except self._failures as error:
            raise UpstepError(f"Cannot load the cloud's credentials: {error}", fix=_CREDENTIALS) from error

    def services(self) -> list[dict[str, Any]]:
        return list(self._get("/os-services")["services"])

    def disable(self, host: str, reason: str) -> None:
        body = {"host": host, "binary": "nova-compute", "disabled_reason": reason}
        self._request("PUT", "/os-services/disable-log-reason", json=body)

    def enable(self, host: str) -> None:
        self._request("PUT", "/os-services/enable", json={"host": host, "binary": "nova-compute"})

    def servers(self, host: str) -> list[dict[str, Any]]:
        """Every project's servers on a host."""
        query = {"all_tenants": "1", "host": host}
        page = self._get("/servers/detail", query)
        servers = list(page["servers"])
        while page.get("servers_links"):
            page = self._get("/servers/detail", {**query, "marker": servers[-1]["id"]})
            servers += page["servers"]
        return servers

    def server(self, server_id: str) -> dict[str, Any] | None:
        try:
            return dict(self._get(f"/servers/{server_id}")["server"])
        except ApiError as error:
            if error.status == 404:
                return None
            raise

    def migrations(self, host: str) -> list[dict[str, Any]]:
        """Moves from or to a host, past ones included."""
        return list(self._get("/os-migrations", {"host": host})["migrations"])

    def live_migrate(self, server_id: str) -> None:
        body = {"os-migrateLive": {"host": None, "block_migration": "auto"}}
        self._request("POST", f"/servers/{server_id}/action", json=body)

    def _get(self, path: str, query: Mapping[str, str] | None = None) -> Any:
        return self._request(
            "GET", path, params=query, connect_retries=_READ_RETRIES, status_code_retries=_READ_RETRIES
        ).json()

    def _request(self, method: str, path: str, **options: Any) -> Any:
        try:
            response = self._connection.compute.request(path, method, microversion=_MICROVERSION, **options)
            self._raise_from(response)
        except self._failures as error:
            status = getattr(error, "status_code", None) or getattr(error, "http_status", None)
            fix = _CREDENTIALS if status in (401, 403) else ""
            raise ApiError(f"nova's API, {method} {path}: {error}", status=status, fix=fix) from error
        return response
