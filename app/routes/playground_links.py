"""TensorFlow Playground links, for scripts and for the page."""

from fastapi import APIRouter
from pydantic import Field

from descent_lab.engine.playground_link import Converted, convert
from descent_lab.engine.spec import Input

router = APIRouter(tags=["sharing"])


class PlaygroundLink(Input):
    url: str = Field(
        max_length=10_000,
        description="The whole link, or the part after its #.",
        examples=["https://playground.tensorflow.org/#dataset=xor&networkShape=4&activation=relu"],
    )


@router.post("/api/import/playground", response_model_exclude_unset=True)
async def import_playground_link(link: PlaygroundLink) -> Converted:
    """The same exercise as a spec. The link is only read: nothing is fetched."""
    return convert(link.url)
