"""Classes: what the teacher has set (state, room), students' work (bench, desk), the wall and challenges."""
