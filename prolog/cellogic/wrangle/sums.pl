:- module(cellogic_wrangle_sums,
          [ cell_amount/2,              % +Cell, -Amount
            amount_columns/3,           % +Rows, +Most, -Columns
            ledger/3,                   % +Rows, +Columns, -Ledger
            ledger_totals/4,            % +Ledger, :Marked, +Enough, -Totals
            total_parts/2,              % +Total, -Rows
            adds_up/2                   % +Total, +Parts
          ]).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(apply), [foldl/4, maplist/2, maplist/3, maplist/5]).
:- use_module(library(lists), [append/3, member/2, nth1/3, reverse/2, sum_list/2]).
:- use_module(library(pairs), [pairs_keys/2, pairs_values/2]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module('../support/sets', [first/3]).
:- use_module(grid, [picked/3, transposed/2]).
:- set_prolog_flag(optimise, true).
:- meta_predicate ledger_totals(+, 1, +, -).

/** <module> Find the rows that are sums of the rows before them

One pass keeps running sums, and an anchor for each level of totals: the sums as
they stood at the last total of that level. A row is compared with what was added
since each anchor, so the work is linear.

Evidence is counted in bits against chance: a long number that matches says more
than a short one, many parts more than two, and zeros nothing.

Amounts are whole millionths, so that sums are exact.
*/

one(1000000).

%!  cell_amount(+Cell, -Amount:integer) is semidet.

cell_amount(cell(Text, _, _, _), Amount) :-
    (   split_string(Text, "", "0123456789.-", [""]), number_string(Number, Text) -> true ; spelled(Text, Number) ),
    one(One),
    Amount is round(rationalize(Number)*One).

spelled(Text, Number) :-
    split_string(Text, "", "$\u20AC\u00A3\u00A5%()+-\u2212 \u00A0", [Core]),
    Core \== "",
    split_string(Core, "", "0123456789.,' \u00A0\u202F", [""]),
    split_string(Core, ".,' \u00A0\u202F", "", [First|Groups]),
    First \== "",
    (   reverse(Groups, [Last|Inner]), decimals(Core, First, Last, Inner)
    ->  reverse(Inner, Whole), Fraction = [".", Last]
    ;   Whole = Groups, Fraction = []
    ),
    maplist(thousands, Whole),
    atomics_to_string([First|Whole], Digits),
    atomics_to_string([Digits|Fraction], Plain),
    number_string(Size, Plain),
    (   split_string(Text, "(-\u2212", "", [_]) -> Number = Size ; Number is -Size ).

decimals(Core, First, Last, Inner) :-
    (   \+ thousands(Last) -> true
    ;   First == "0" -> true
    ;   string_concat(".", Last, End), string_concat(Start, End, Core), ( Inner == [] -> true ; \+ sub_string(Start, _, _, _, ".") )
    ).

thousands(Group) :- string_length(Group, 3).

%!  amount_columns(+Rows, +Most, -Columns:list(pair)) is det.
%
%   Columns has `Index-Grain` for the first columns that hold mostly amounts, which Grain divides.

amount_columns(Rows, Most, Columns) :-
    first(24, Rows, Top),
    transposed(Top, Cells),
    findall(Index-Grain, limit(Most, ( nth1(Index, Cells, Column), column_grain(Column, 0, 0, Grain) )), Columns).

column_grain([], Lead, Grain, Grain) :- Lead > 0, Grain > 0.
column_grain([Cell|Cells], Lead0, Grain0, Grain) :-
    (   Cell == blank -> Lead = Lead0, Grain1 = Grain0
    ;   \+ ( arg(3, Cell, Kind), Kind == text, arg(1, Cell, Text), string_length(Text, Length), Length > 16 ),
        cell_amount(Cell, Amount)
    ->  Lead is Lead0 + 2, Grain1 is gcd(Grain0, Amount)
    ;   Lead is Lead0 - 1, Lead > -5, Grain1 = Grain0
    ),
    column_grain(Cells, Lead, Grain1, Grain).

%!  ledger(+Rows, +Columns, -Ledger) is det.

ledger(Rows, Columns, ledger(Grains, Lines)) :-
    pairs_keys(Columns, Indexes),
    pairs_values(Columns, Grains),
    maplist(line(Indexes), Rows, Lines).

line(Indexes, Row, Line) :-
    picked(Indexes, Row, Cells),
    amounts(Cells, Amounts, Any),
    (   Any == true -> Line = line(Row, Amounts) ; Line = break ).

amounts([], [], _).
amounts([Cell|Cells], [Amount|Amounts], Any) :-
    ( cell_amount(Cell, Own) -> Amount = Own, Any = true ; Amount = 0 ),
    amounts(Cells, Amounts, Any).

%!  ledger_totals(+Ledger, :Marked, +Enough, -Totals) is det.
%
%   A row is a total if Marked holds for it, or if it adds up with Enough bits.
%   Totals are `total(Index, Row, Bits, Parts)`, where Bits is `off` for a marked
%   row that does not add up. A sum may also start after a row without amounts,
%   or after the first row, if that stands apart.

ledger_totals(ledger(Grains, Lines), Marked, Enough, Totals) :-
    findall(0, member(_, Grains), Zeros),
    Start = 0-Zeros,
    (   once(append(_, [line(Row, Amounts)|Later], Lines)), no_part(Row, Amounts, Later) -> First = apart ; First = part ),
    totals(Lines, 1, scan(Grains, Marked, Enough, First), Start, [], Start, [Start, Start, Start, Start], Totals).

% Now and the anchors are Count-Sums. Seen has the lines of data, the latest first.
totals([], _, _, _, _, _, _, []).
totals([Line|Lines], Index, Scan, Now, Seen, Break, Anchors, Totals) :-
    Next is Index + 1,
    (   Line = line(Row, Amounts)
    ->  (   total(Scan, Row, Amounts, Now, Seen, Break, Anchors, Level, Size, Bits)
        ->  Totals = [total(Index, Row, Bits, Size-Seen)|More],
            closed(Level, Now, Anchors, Moved),
            totals(Lines, Next, Scan, Now, Seen, Now, Moved, More)
        ;   Now = Count0-Sums0,
            Count is Count0 + 1,
            added(Amounts, Sums0, Sums),
            ( Count =:= 1, arg(4, Scan, apart) -> Since = Count-Sums ; Since = Break ),
            totals(Lines, Next, Scan, Count-Sums, [Line|Seen], Since, Anchors, Totals)
        )
    ;   totals(Lines, Next, Scan, Now, Seen, Now, Anchors, Totals)
    ).

% A first line may be no part of a sum: a column of codes, a row of years, or the grand total of a pivot table,
% which the other lines hold once for each level.
no_part([cell(_, labels(_), _, _)|_], _, _) :- !.
no_part(_, Amounts, _) :-
    one(One),
    forall(member(Amount, Amounts), ( Amount =:= 0 ; Year is Amount // One, between(1800, 2100, Year) )),
    !.
no_part(_, Amounts, Later) :-
    once(( nth1(Place, Amounts, Grand), Grand =\= 0 )),
    aggregate_all(sum(Amount), ( member(line(_, Own), Later), nth1(Place, Own, Amount) ), Sum),
    between(2, 4, Levels),
    1000*abs(Sum - Levels*Grand) =< abs(Grand),
    !.

added([], [], []).
added([Amount|Amounts], [Sum0|Sums0], [Sum|Sums]) :- Sum is Sum0 + Amount, added(Amounts, Sums0, Sums).

closed(Level, Now, [_|Outer], [Now|Moved]) :- ( Level =:= 1 -> Moved = Outer ; Less is Level - 1, closed(Less, Now, Outer, Moved) ).

total(scan(Grains, Marked, Enough, _), Row, Amounts, Now, Seen, Break, Anchors, Level, Size, Bits) :-
    Now = Count-_,
    (   start(Count, Break, Anchors, Level, Anchor),
        evidence(Amounts, Grains, Now, Anchor, Seen, Size, Bits),
        (   call(Marked, Row) -> true
        ;   Bits >= Enough -> true
        ;   Level > 1, Bits >= min(Enough, 6)       % few rows come just after a total
        )
    ->  true
    ;   call(Marked, Row),
        Bits = off,
        findall(Gap-(Own-Parts), ( start(Count, Break, Anchors, Own, From), gap(Amounts, Now, From, Parts, Gap) ), Gaps),
        ( keysort(Gaps, [_-(Level-Size)|_]) -> true ; Level = 1, Size = 0 )
    ).

start(Count, Break, Anchors, Level, Anchor) :-
    (   level(Anchors, Count, 1, Level, Anchor)
    ;   Break = At-_, Anchors = [Last-_|_], At > Last, At < Count, Level = 1, Anchor = Break
    ).

level([Anchor|Anchors], Inner, Here, Level, Found) :-
    Anchor = At-_,
    (   At < Inner, Level = Here, Found = Anchor
    ;   At > 0, Next is Here + 1, level(Anchors, At, Next, Level, Found)
    ).

gap(Amounts, Count-Sums, From-Before, Size, Gap) :-
    Size is Count - From,
    maplist(share_off, Amounts, Sums, Before, Shares),
    sum_list(Shares, Gap).

share_off(Amount, Sum, Before, Share) :- Share is abs(Sum - Before - Amount)/max(1, max(abs(Amount), abs(Sum - Before))).

% Columns of averages or codes do not add up, so a third of the columns is enough.
evidence(Amounts, Grains, Count-Sums, From-Before, Seen, Size, Bits) :-
    Size is Count - From,
    matches(Amounts, Sums, Before, Grains, Size, 1, Matches, 0, Misses),
    Matches \== [],
    length(Matches, Hits),
    2*Hits >= Misses,
    Some is min(Size, 12),
    first(Some, Seen, Parts),
    sort(1, @<, Matches, Distinct),
    foldl(match_bits(Parts), Distinct, 0, Sum),
    Bits is max(0, Sum - 2*Misses).

matches([], [], [], [], _, _, [], Misses, Misses).
matches([Amount|Amounts], [Sum|Sums], [Start|Starts], [Grain|Grains], Size, Place, Matches, Misses0, Misses) :-
    Off is abs(Sum - Start - Amount),
    (   Amount =:= 0 -> Matches = More, Misses1 = Misses0
    ;   (   Off =:= 0 -> Window = Grain
        ;   50*Off =< abs(Amount), rounding(Amount, Grain, Size, Slack), Off =< Slack, Window is 4*Slack
        )
    ->  Matches = [match(Amount, Window, Place)|More], Misses1 = Misses0
    ;   Matches = More, Misses1 is Misses0 + 1
    ),
    Next is Place + 1,
    matches(Amounts, Sums, Starts, Grains, Size, Next, More, Misses1, Misses).

% How far rounding to the precision shown may move a sum of Size parts.
rounding(Total, Grain, Size, Slack) :-
    Size > 1,
    last_place(Grain, Unit),
    last_place(Total, Own),
    one(One),
    ( Own =:= One -> Coarse is One // 2 ; Coarse = 0 ),
    Slack is max(Coarse, Unit*min((Size + 1)/2, 1 + sqrt(Size))).

last_place(Amount, Unit) :- one(One), last_place(Amount, One, Unit).

last_place(Amount, Most, Unit) :- ( Amount mod Most =:= 0 -> Unit = Most ; Less is Most // 10, last_place(Amount, Less, Unit) ).

% In a series that doubles, every number is about the sum of those before it.
match_bits(Parts, match(Amount, Window, Place), Bits0, Bits) :-
    findall(Part, ( member(line(_, Amounts), Parts), nth1(Place, Amounts, Part), Part =\= 0 ), Nonzero),
    (   Nonzero = [Last, Before|Others], \+ ( Amount =:= 2*Last, ( Others == [] ; Last =:= 2*Before ) )
    ->  length(Others, More),
        Bits is Bits0 + max(0, log(abs(Amount)/Window)/log(2)) + min(5, 1.5*More)
    ;   Bits = Bits0
    ).

%!  total_parts(+Total, -Rows) is det.
%
%   Rows are the rows of data that Total sums, in their order.

total_parts(total(_, _, _, Size-Seen), Rows) :- earlier_rows(Size, Seen, [], Rows).

earlier_rows(0, _, Rows, Rows) :- !.
earlier_rows(Size, [line(Row, _)|Seen], Rows0, Rows) :- Fewer is Size - 1, earlier_rows(Fewer, Seen, [Row|Rows0], Rows).

%!  adds_up(+Total:integer, +Parts:list(integer)) is semidet.
%
%   Whole numbers must add up exactly, and others to the precision shown.

adds_up(Total, Parts) :-
    sum_list(Parts, Sum),
    (   Sum =:= Total
    ->  true
    ;   foldl(common_grain, Parts, Total, Grain),
        one(One),
        Grain mod One =\= 0,
        length(Parts, Count),
        Size is max(2, Count),
        rounding(Total, Grain, Size, Slack),
        abs(Sum - Total) =< Slack
    ).

common_grain(Amount, Grain0, Grain) :- Grain is gcd(Grain0, Amount).
