:- use_module(library(plunit)).
:- use_module('../../../prolog/cellogic/select/features').
:- use_module('../../../prolog/cellogic/select/learn').
:- use_module('../../../prolog/cellogic/select/lgg').
:- use_module('../../../prolog/cellogic/select/prior').
:- use_module('../../../prolog/cellogic/select/saturation').

:- dynamic orchard:tree/4.

orchard:sheet_table(tree, tree, tree).
orchard:sheet_table(pest, pest, pest).
orchard:table_size(Table, Size) :- member(Table-Size, [tree-6, pest-5]).
orchard:table_column(Table, Position, Header, Kind) :-
    member(Table-Columns, [tree-[tag-text, fruit-text, age-integer], pest-[tag-text, bug-text]]),
    nth1(Position, Columns, Header-Kind).
orchard:table_key(tree, [tag]).
orchard:foreign_key(pest, [tag], tree, [tag]).

orchard:tree(2, a, apple, 12).
orchard:tree(3, b, pear, 31).
orchard:tree(4, c, apple, 47).
orchard:tree(5, d, plum, 8).
orchard:tree(6, e, apple, 25).
orchard:tree(7, f, pear, 19).

orchard:pest(2, a, moth).
orchard:pest(3, a, mite).
orchard:pest(4, c, moth).
orchard:pest(5, c, wasp).
orchard:pest(6, d, moth).

% Two shelves hold the same 500 books.
shelves:table_size(Table, Size) :- member(Table-Size, [shelf-2, copy-1000]).
shelves:table_column(Table, Position, Header, text) :-
    member(Table-Headers, [shelf-[name], copy-[name, book]]),
    nth1(Position, Headers, Header).
shelves:table_key(shelf, [name]).
shelves:foreign_key(copy, [name], shelf, [name]).
shelves:shelf(Row, Name) :- member(Row-Name, [2-a, 3-b]).
shelves:copy(Row, Name, Book) :- shelves:shelf(Shelf, Name), between(1, 500, Book), Row is 1000*Shelf + Book.

:- begin_tests(select_learn).

test(shared_values_are_bounded, Count == 60) :-
    table_tree(shelves, shelf, Tree),
    tree_features(Tree, Features),
    examples_group([0b01, 0b10], Group),
    setup_call_cleanup(saturate(shelves, Tree, [2, 3], Scope), lgg(Scope, Features, Group, Lgg), forget_scope(Scope)),
    memberchk(feature(_, _, column(book), _, _)-Found, Lgg),
    aggregate_all(count, member(constant(_), Found), Count).

lgg_of(Rows, Header, Generalizations) :-
    table_tree(orchard, tree, Tree),
    tree_features(Tree, Features),
    setup_call_cleanup(
        saturate(orchard, Tree, Rows, Scope),
        ( findall(Bit, (member(Row, Rows), rows_bits(Scope, [Row], Bit)), Examples),
          examples_group(Examples, Group),
          lgg(Scope, Features, Group, Lgg) ),
        forget_scope(Scope)),
    memberchk(feature(_, _, column(Header), _, _)-Generalizations, Lgg).

test(shared_constant_stays, Found == [constant(apple), like([apple])]) :- lgg_of([2, 4], fruit, Found).
test(differing_constants_are_bounded, Found == [among([12, 47]), up_to(47), from(12)]) :- lgg_of([2, 4], age, Found).
test(related_rows_are_aggregated, Bugs == [moth]) :-
    lgg_of([2, 4], bug, Found),
    findall(Bug, member(constant(Bug), Found), Bugs).
test(literal_that_one_example_lacks_is_dropped, fail) :- lgg_of([2, 3], bug, _).

test(bounds_are_rounded) :-
    findall(Test, generalized_test(number, [from(310387)], Test, _), Tests),
    subtract([more_than(300000), at_least(310000), at_least(310387)], Tests, []).
test(small_bounds_have_no_float_noise) :-
    once(generalized_test(number, [up_to(0.27)], at_most(0.3), _)).

test(reduced_to_one_literal, Rule-Rows == [[value(fruit, equal(apple))]]-[tree-[2, 4, 6]]) :-
    learn_selection(orchard, [colored(tree, [2, 6], [3, 5])], [], [learned(Query, _, _)]),
    Query = query(tree, Rule, []),
    selected_rows(orchard, [Query], Rows).
test(has_none, Rows == [tree-[3, 6, 7]]) :-
    learn_selection(orchard, [colored(tree, [3, 6], [2, 4, 5])], [], [learned(Query, _, _)]),
    selected_rows(orchard, [Query], Rows).
test(nothing_wanted, throws(_)) :- learn_selection(orchard, [colored(tree, [], [3])], [], _).

:- end_tests(select_learn).
