:- use_module(library(plunit)).
:- use_module('../../../prolog/cellogic/wrangle/grid').
:- use_module('../../../prolog/cellogic/wrangle/learn').

:- begin_tests(typed_rows).

staff([["Name",      "Dept",  "City",     "Hired",      "Salary",  "Bonus", "Mail"],
       ["Ann Lee",   "Sales", "New York", "2020-01-31", "1200.5",  "0.12",  "ann@a.com"],
       ["Bob Novak", "Ops",   "Oslo",     "2019-03-04", "900",     "",      "bob@b.org"],
       ["Dora Ito",  "HR",    "Rome",     "2018-07-14", "3.14159", "0.05",  "d.ito@c.net"]]).

shops([["Shop", "Jan", "Feb", "Mar"], ["North/Oslo", "1200", "30", "5"], ["South/Rome", "7", "", "9"], ["East/Lima", "8", "12", "19"]]).

output(Sheet, Typed, Texts) :-
    call(Sheet, Grid),
    texts_table(Grid, Table),
    learn_wrangle(Table, rows(Typed), [], learned(_, Program, _)),
    run_steps(Program, Table, table(_, Rows)),
    maplist(maplist(cell_text), Rows, Texts).

last_row(Sheet, Typed, Row) :- output(Sheet, Typed, Rows), last(Rows, Row).

test(case_spaces_and_numbers, Row == ["Dora Ito", "HR", "3.14159"]) :-
    last_row(staff, [["ann lee", "SALES", "1,200.50"], [" Bob  Novak ", "ops", "$900"]], Row).
test(dates_percent_and_a_short_row, Row == ["Dora Ito", "2018-07-14", "0.05"]) :-
    last_row(staff, [["Ann Lee", "31 Jan 2020", "12%"], ["Bob Novak", "3/4/2019"]], Row).
test(number_as_shown, Row == ["Dora Ito", "3.14159"]) :- last_row(staff, [["Dora Ito", "3.14"], ["Bob Novak", "900"]], Row).
test(value_left_out, Row == ["Dora Ito", "HR", "Rome"]) :- last_row(staff, [["Ann Lee", "Sales", "New York"], ["Bob Novak"]], Row).
test(empty_row_and_column, Row == ["Dora Ito", "Rome"]) :-
    last_row(staff, [["Ann Lee", "", "New York"], ["", ""], ["Bob Novak", "", "Oslo"]], Row).
test(typed_header, Rows == [["Ann Lee", "1200.5"], ["Bob Novak", "900"], ["Dora Ito", "3.14159"]]) :-
    output(staff, [["Name", "Salary"], ["Ann Lee", "1200.5"], ["Bob Novak", "900"]], Rows).
test(fewer_columns_do_not_fold, Rows == [["North/Oslo", "1200"], ["South/Rome", "7"], ["East/Lima", "8"]]) :-
    output(shops, [["North/Oslo", "1200"], ["South/Rome", "7"]], Rows).
test(parts_of_a_cell, Row == ["Ito", "Dora", "HR"]) :- last_row(staff, [["Lee", "Ann", "Sales"], ["Novak", "Bob", "Ops"]], Row).
test(cells_joined, Row == ["Dora Ito", "HR, Rome"]) :-
    last_row(staff, [["Ann Lee", "Sales, New York"], ["Bob Novak", "Ops, Oslo"]], Row).
test(text_rewritten, Row == ["D. Ito", "HR"]) :- last_row(staff, [["A. Lee", "Sales"], ["B. Novak", "Ops"]], Row).
test(fold_and_split, Row == ["East", "Lima", "Mar", "19"]) :-
    last_row(shops, [["North", "Oslo", "January", "1200"], ["South", "Rome", "March", "9"]], Row).
test(a_slip_is_not_a_rule, [forall(member(Typed, [[["Ann Lee", "Salez"]], [["Ann Lee", "1200.5"], ["Bob Novak", "901"]]])),
                            error(cellogic(no_program, _))]) :-
    output(staff, Typed, _).
test(nothing_typed, error(cellogic(bad_input, _))) :- output(staff, [["", " "]], _).

:- end_tests(typed_rows).
