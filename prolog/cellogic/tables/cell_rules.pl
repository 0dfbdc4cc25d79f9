% Cells and colors, derived from the rows so that no value is held twice.
% These rules are part of every knowledge base, and need no library.

:- dynamic column_place/5, loose_cell/4, color_run/5.
:- dynamic merged_cells/5, bold_run/4, indent/4, row_sketch/3.

%!  cell(?Sheet, ?Row, ?Column, ?Value) is nondet.
%   A cell that is not blank, in a table or outside. Rows and columns count from 1.
cell(Sheet, Row, Column, Value) :-
    loose_cell(Sheet, Row, Column, Value).
cell(Sheet, Row, Column, Value) :-
    (   Place = column(Column), Line = Row
    ;   Place = row(Row), Line = Column
    ),
    column_place(Sheet, Place, Table, Arity, Argument),
    functor(Record, Table, Arity),
    arg(1, Record, Line),
    arg(Argument, Record, Value),
    call(Record),
    Value \== ''.

%!  color(?Sheet, ?Row, ?Column, ?Color) is nondet.
%   A cell has a fill such as '#FFFF00'.
color(Sheet, Row, Column, Color) :-
    color_run(Sheet, Column, First, Last, Color),
    between(First, Last, Row).
