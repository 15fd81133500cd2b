# /// script
# dependencies = ["httpx2"]
# ///
import httpx2
from pydantic import BaseModel, HttpUrl, SecretStr

from coldframe import Toolbox, ToolContext


class NotifySettings(BaseModel):
    url: HttpUrl
    token: SecretStr


notify = Toolbox("notify", settings=NotifySettings)


@notify.tool(outside_effect=True)
async def notify_team(ctx: ToolContext, text: str) -> dict[str, bool]:
    """Post a message to the team's webhook."""
    settings = ctx.settings(NotifySettings)
    headers = {
        "Authorization": f"Bearer {settings.token.get_secret_value()}",
        "Idempotency-Key": ctx.idempotency_key,
    }
    async with httpx2.AsyncClient(timeout=ctx.seconds_left) as client:
        response = await client.post(str(settings.url), json={"from": ctx.user.name, "text": text}, headers=headers)
    response.raise_for_status()
    return {"sent": True}
