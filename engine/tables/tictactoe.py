"""Every tic-tac-toe position that legal play reaches, labelled by who has won."""

import numpy as np

from descent_lab.engine.table import Column, Table

CELLS = tuple(letter + digit for letter in "abc" for digit in "123")  # The letter is the board's column.
LINES = (
    *(tuple(letter + digit for letter in "abc") for digit in "123"),
    *(tuple(letter + digit for digit in "123") for letter in "abc"),
    ("a1", "b2", "c3"),
    ("a3", "b2", "c1"),
)
MARKS = ("X", "O", "empty")
WINNERS = ("X", "O", "nobody")

X, NOUGHT, EMPTY = range(3)
NOBODY = EMPTY
Board = tuple[int, ...]
_LINE_POSITIONS = tuple(tuple(CELLS.index(cell) for cell in line) for line in LINES)


def _winner(board: Board) -> int:
    for first, second, third in _LINE_POSITIONS:
        if board[first] == board[second] == board[third] != EMPTY:
            return board[first]
    return NOBODY


def _positions() -> list[Board]:
    """Play every game one move at a time. X starts, and a game ends as soon as someone wins."""
    boards: list[Board] = [(EMPTY,) * len(CELLS)]
    reached = list(boards)
    for move in range(len(CELLS)):
        mark = NOUGHT if move % 2 else X
        boards = sorted(
            {
                (*board[:cell], mark, *board[cell + 1 :])
                for board in boards
                if _winner(board) == NOBODY
                for cell in range(len(CELLS))
                if board[cell] == EMPTY
            }
        )
        reached += boards
    return reached


def tictactoe() -> Table:
    boards = _positions()
    marks = np.array(boards, dtype=np.float64).T.copy()
    cells = (Column(name, values, MARKS) for name, values in zip(CELLS, marks, strict=True))
    winner = Column("winner", np.array([_winner(board) for board in boards], dtype=np.float64), WINNERS)
    return Table((*cells, winner), target="winner", task="classification")
