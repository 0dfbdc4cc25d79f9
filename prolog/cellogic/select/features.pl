:- module(cellogic_select_features,
          [ table_link/3,               % +Db, +Table, -Link
            table_tree/3,               % +Db, +Table, -Tree
            tree_features/2,            % +Tree, -Features
            feature_condition/3,        % +Feature, +Test, -Condition
            path_condition/3,           % +Path, +Conditions, -Condition
            fans_out/1                  % +Path
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(lists), [append/3, member/2, memberchk/2, nth1/3, subtract/3]).

/** <module> The mode declarations: what a rule about a table may mention

A feature is `feature(Id, Path, Attribute, Type, Weight)`. Its attribute is
column(Header), count(Path) or sum(Path, Header) of the rows that Path leads
to. Its type is `text`, `number`, `total`, `moment`, `mixed`, `identifier` or `other`.
Its weight says how likely a person is to ask about it, and falls with each join.

The features of a table form a tree of foreign keys, followed in both
directions: `node(Table, Features, [Link-Node, ...])`.
*/

deepest_join(3).
most_joins(60).                 % a hub table can have thousands of paths: the heaviest are kept
widest_detour(50000).           % rows in a table that is reached by going up to a parent and down again
most_siblings(100).             % of those rows for each parent, on average

%!  table_link(+Db, +Table, -Link) is nondet.

table_link(Db, Table, Link) :-
    Db:foreign_key(Table, Headers, Parent, ItsHeaders),
    link_to(Db, Headers, Parent, ItsHeaders, Link).
table_link(Db, Table, children(Headers, Child, ItsHeaders)) :-
    Db:foreign_key(Child, ItsHeaders, Table, Headers).

% A column that is referred to need not be unique, and then a row can match several.
link_to(Db, Headers, Table, ItsHeaders, Link) :-
    (   Db:table_key(Table, Key), subtract(Key, ItsHeaders, []), Db:foreign_key(_, Headers, Table, ItsHeaders)
    ->  Link = parent(Headers, Table, ItsHeaders)
    ;   Link = children(Headers, Table, ItsHeaders)
    ).

%!  fans_out(+Path) is semidet.
%
%   Path can lead from one row to several.

fans_out(Path) :- memberchk(children(_, _, _), Path).

%!  table_tree(+Db, +Table, -Tree) is det.

table_tree(Db, Table, Tree) :-
    findall(Weight, walk(Db, at(Table, [], none, 1.0), at(_, _, _, Weight)), Weights),
    sort(0, @>=, Weights, Heaviest),
    most_joins(Most),
    (   nth1(Most, Heaviest, Least) -> true ; Least = 0 ),
    node(Db, Least, at(Table, [], none, 1.0), Tree),
    tree_features(Tree, Features),
    foldl(number_feature, Features, 1, _).

number_feature(feature(Id, _, _, _, _), Id, Next) :- Next is Id + 1.

walk(_, Place, Place).
walk(Db, Place, End) :- step(Db, Place, _, Next), walk(Db, Next, End).

node(Db, Least, Place, node(Table, Features, Branches)) :-
    Place = at(Table, Path, _, Reach),
    findall(feature(_, Path, Attribute, Type, Weight),
            ( attribute(Db, Least, Place, Attribute, Type, Share), Weight is Reach*Share ),
            Features),
    findall(Link-Node,
            ( step(Db, Place, Link, Next), arg(4, Next, Weight), Weight >= Least, node(Db, Least, Next, Node) ),
            Branches).

% A place is at(Table, Path, LinkBack, Weight).
step(Db, at(Table, Path, Back, Weight0), Link, at(Next, Longer, Reverse, Weight)) :-
    length(Path, Depth),
    deepest_join(Deepest),
    Depth < Deepest,
    table_link(Db, Table, Link),
    \+ ( Link =.. [_|Ends], Back =.. [_|Ends] ),
    arg(2, Link, Next),
    link_share(Link, Db, Table, Back, Share),
    Weight is Weight0*Share,
    Link =.. [_, Headers, _, ItsHeaders],
    link_to(Db, ItsHeaders, Table, Headers, Reverse),
    append(Path, [Link], Longer).

% "Its store has some rental of 2005" holds of every row alike, and says no more than the store's own columns.
link_share(parent(_, _, _), _, _, _, 0.8).
link_share(children(_, Child, _), Db, Table, Back, Share) :-
    (   Back = children(_, _, _)
    ->  Db:table_size(Child, Size),
        widest_detour(Widest),
        Db:table_size(Table, Parents),
        most_siblings(Most),
        Size =< min(Widest, Most*Parents),
        Share = 0.05
    ;   Share = 0.4
    ).

attribute(Db, _, at(Table, _, Back, _), column(Header), Type, Share) :-
    Db:table_column(Table, _, Header, Kind),
    \+ ( Back \== none, arg(1, Back, JoinedOn), memberchk(Header, JoinedOn) ),
    column_type(Db, Table, Header, Kind, Type, Share).
attribute(Db, Least, Place, Aggregate, total, Share) :-
    Place = at(_, Path, _, Reach),
    \+ fans_out(Path),
    step(Db, Place, Link, Next),
    Link = children(_, _, _),
    walk(Db, Next, at(End, Whole, _, Weight)),
    Weight >= Least,
    append(Path, Down, Whole),
    \+ memberchk(parent(_, _, _), Down),
    (   Aggregate = count(Down),
        Share is 2*Weight/Reach
    ;   Aggregate = sum(Down, Header),
        Db:table_column(End, _, Header, Kind),
        column_type(Db, End, Header, Kind, number, _),
        Share is 0.6*Weight/Reach
    ).
% How many rows share this row's parent, as in "orders of customers with ten orders or more".
attribute(_, _, at(_, [_], Back, _), count([Back]), total, 0.1) :-
    Back = children(_, _, _).

column_type(Db, Table, Header, Kind, Type, Share) :-
    (   Db:foreign_key(Table, [Header], _, _)
    ->  Type0 = identifier, Share = 0.3
    ;   Kind == integer, Db:table_key(Table, [Header])
    ->  Type0 = identifier, Share = 0.1
    ;   kind_type(Kind, Type0)
    ->  Share = 1
    ;   Type0 = other, Share = 1
    ),
    Type = Type0.

kind_type(text,     text).
kind_type(mixed,    mixed).
kind_type(integer,  number).
kind_type(number,   number).
kind_type(date,     moment).
kind_type(datetime, moment).
kind_type(time,     moment).
kind_type(duration, moment).

%!  tree_features(+Tree, -Features) is det.

tree_features(Tree, Features) :- phrase(features(Tree), Features).

features(node(_, Features, Branches)) --> Features, branches(Branches).

branches([]) --> [].
branches([_-Node|Branches]) --> features(Node), branches(Branches).

%!  feature_condition(+Feature, +Test, -Condition) is det.
%
%   Condition says that Feature has a value that passes Test.

feature_condition(feature(_, Path, Attribute, _, _), Test, Condition) :-
    attribute_condition(Attribute, Test, Inner),
    path_condition(Path, [Inner], Condition).

attribute_condition(column(Header), Test, value(Header, Test)).
attribute_condition(sum(Path, Header), Test, sum(Path, Header, Test)).
attribute_condition(count(Path), Test, Condition) :-
    (   member(Test, [equal(0), at_most(0), less_than(1)])
    ->  path_condition(Path, [], Some),
        Condition = not(Some)
    ;   member(Test, [at_least(1), more_than(0)])
    ->  path_condition(Path, [], Condition)
    ;   Condition = count(Path, Test)
    ).

%!  path_condition(+Path, +Conditions, -Condition) is det.
%
%   Condition says that some row at the end of Path meets Conditions.

path_condition([], [Condition], Condition).
path_condition([Link|Links], Conditions, some(Link, Inner)) :-
    (   Links == []
    ->  Inner = Conditions
    ;   Inner = [Condition],
        path_condition(Links, Conditions, Condition)
    ).
