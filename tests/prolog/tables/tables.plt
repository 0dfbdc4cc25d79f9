:- module(test_tables, []).
:- use_module(library(plunit)).
:- use_module('../../../prolog/cellogic/tables/tables').

table_column(staff, 1, 'Name', text).
table_column(staff, 2, 'Boss', text).
foreign_key(staff, ['Boss'], staff, ['Name']).

staff(2, ann, '').
staff(3, bo, ann).
staff(4, '', ann).

:- begin_tests(tables).

test(by_header, all(Value == [ann])) :- value(test_tables:staff, 3, 'Boss', Value).
test(whole_row, all(Header-Value == ['Name'-ann, 'Boss'-''])) :- value(test_tables:staff, 2, Header, Value).
test(any_table, all(Table-Row == [staff-3])) :- value(test_tables:Table, Row, _, bo).
test(blanks_do_not_join, all(From-To == [3-2, 4-2])) :- refers_to(test_tables:staff, From, _, To).
test(from_the_parent, all(From == [3, 4])) :- refers_to(test_tables:staff, From, staff, 2).

:- end_tests(tables).
