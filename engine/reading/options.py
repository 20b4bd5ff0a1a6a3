"""What a caller may decide about a file, and what reading it gives back."""

from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from descent_lab.engine.table import Kind, Table, Task

DecimalMark = Literal[".", ","]
DateOrder = Literal["day_first", "month_first"]


class ReadOptions(BaseModel):
    """Whatever is left out is decided from the file, and the decision is put in the notes."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    sheet: str | None = Field(None, description="The sheet of a workbook to read.")
    header_row: int | None = Field(
        None, ge=0, description="The line or row that holds the column names, from 1. 0 means there is none."
    )
    kinds: dict[str, Kind] = Field({}, description="Columns to read as numbers or as categories, by name.")
    target: str | None = Field(None, description="The column to predict.")
    task: Task | None = Field(None, description="Whether to predict a number or a class.")
    decimal: DecimalMark | None = Field(
        None, description="The decimal mark in numbers that could be read either way, such as 1,234."
    )
    dates: DateOrder | None = Field(
        None, description="The order in dates that could be read either way, such as 01/02/2024."
    )


@dataclass(frozen=True)
class Reading:
    table: Table
    notes: tuple[str, ...]  # Plain sentences on what was decided. They quote the file, so show them as text.
    preview: tuple[tuple[str, ...], ...]  # The first rows as they were understood. A missing cell is "".
    header_row: int = 0  # 0 when there is none.
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
