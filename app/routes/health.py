"""Is the server ready?"""

from typing import Literal

from fastapi import APIRouter
from pydantic import BaseModel

router = APIRouter(tags=["server"])


class Health(BaseModel):
    status: Literal["ready"] = "ready"


@router.get("/api/health")
async def health() -> Health:
    """Answers once the server can train: no request is answered before its kernels are compiled."""
    return Health()
