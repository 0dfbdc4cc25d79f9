:- module(cellogic_date_patterns,
          [ fitting_patterns/4,         % +Moments, +Others, +Tails, -Fits
            telling_fits/2              % +Fits, -Telling
          ]).
:- encoding(utf8).
:- use_module(library(apply), [foldl/4, include/3, maplist/3, maplist/4]).
:- use_module(library(lists), [append/3, max_list/2, member/2, memberchk/2]).
:- use_module(library(pairs), [group_pairs_by_key/2]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module('../facts/date_names').
:- use_module('../letters', [char_class/2]).
:- use_module(grammar, [date_tokens/2]).
:- use_module(writing, [item_value/3]).
:- set_prolog_flag(optimise, true).

/** <module> Find the patterns that write known dates as the examples show them

A tail is parsed into slots: `slot(Before, Role, Items, Cost)`, with the literal text
before it, and the Items that fit, of which there are two where padding does not show.
No role comes twice. A pattern costs less the more people write that way.
*/

%!  fitting_patterns(+Moments, +Others, +Tails, -Fits) is det.
%
%   Each `fit(Cost, Pattern, Rests)` writes Moments as the start of Tails, and leaves Rests.
%   Others are the dates of rows with no example.

fitting_patterns(Moments, Others, Tails, Fits) :-
    Moments = [First|_],
    Tails = [Tail|_],
    findall(Choice, choice(First, Tail, Choice), Choices),
    append(Moments, Others, All),
    include(sometimes_missing(All), [minute, second], Optional),
    findall(Rests-Slots,
            limit(200, ( opening(Tails, Before, Tails1),
                         slots(Before, Tails1, rows(Moments, Choices, Optional), [], Slots, Rests) )),
            Parses),
    keysort(Parses, Sorted),
    group_pairs_by_key(Sorted, Groups),
    findall(Fit, ( member(Group, Groups), group_fit(First, Group, Fit) ), Found),
    sort(Found, Fits).

%!  telling_fits(+Fits, -Telling) is det.
%
%   The few best, without those that a longer pattern continues at little cost.

telling_fits(Fits, Telling) :- findall(Fit, limit(5, ( member(Fit, Fits), \+ outdone(Fit, Fits) )), Telling).

outdone(fit(Cost, _, [Rest|_]), Fits) :-
    string_length(Rest, Left),
    member(fit(Other, _, [OtherRest|_]), Fits),
    string_length(OtherRest, OtherLeft),
    ( OtherLeft < Left -> Other < Cost + 2 ; OtherLeft == Left, Other + 3.5 < Cost ).

% The fields whose text on the first example occurs in its tail at all.
choice(Moment, Tail, choice(Role, Shown, Cost)) :-
    (   role(Role, Names, Cost0),
        findall(field(Name)-Text, ( member(Name, Names), occurs(field(Name), Moment, Tail, Text) ), Shown),
        ( Names == [week_year] -> sub_atom_icasechk(Tail, _, w) ; true ),
        Shown \== [],
        ( part_place(Role, Place), arg(Place, Moment, none) -> Cost is Cost0 + 0.4 ; Cost = Cost0 )
    ;   date_tokens(Tail, Tokens),
        name_choice(Tokens, Role, Item, Cost),
        occurs(Item, Moment, Tail, Text),
        \+ ( Item = foreign(Name, _), item_value(field(Name), Moment, English), atom_string(English, Text) ),
        Shown = [Item-Text]
    ).

occurs(Item, Moment, Tail, Text) :-
    item_value(Item, Moment, Value), atom_string(Value, Text), sub_string(Tail, _, _, _, Text), !.

name_choice(Tokens, Role, Item, Cost) :-
    member(Role-Kind-Long-Short, [ month_name-month-['Month', 'MONTH', month]-['Mon', 'MON', mon],
                                   weekday-weekday-['Weekday', 'WEEKDAY', weekday]-['Wkd', 'WKD', wkd] ]),
    once(( member(w(Word), Tokens), ( Kind == month -> month_word(Word, _) ; weekday_word(Word, _) ) )),
    (   member(Name, Long), Base = 0.1 ; member(Name, Short), Base = 0.15 ),
    (   Item = field(Name),
        ( memberchk(Name, [month, mon, weekday, wkd]) -> Cost is Base + 1.2 ; Cost = Base )
    ;   \+ english(Kind, Word),
        calendar_names(Language, Kind, long, _), Language \== en,
        Item = foreign(Name, Language),
        ( memberchk(Language, [es, fr, de]) -> Rarity = 0.5 ; Rarity = 1 ),
        Cost is 4 * Base + Rarity
    ).

english(Kind, Word) :-
    calendar_names(en, Kind, _, Names), arg(_, Names, Name), string_lower(Name, Lower), atom_string(Word, Lower).

% role(Role, Fields, Cost): of two fields, the first is padded.
role(year, ['YYYY'], 0.1).          role(year, ['YY'], 0.4).            role(year, [week_year], 0.8).
role(month, ['MM', 'M'], 0.2).      role(day, ['DD', 'D'], 0.2).        role(day, ['Dth'], 0.2).
role(hour, ['HH', 'H'], 0.2).       role(hour, [hh, h], 0.2).
role(minute, [mm, m], 0.2).         role(second, [ss, s], 0.3).
role(half, [Name], 0.1) :- member(Name, ['AM', am, 'A.M.', 'a.m.']).
role(half, [Name], 1.0) :- member(Name, ['A', a]).
role(fraction, [Name], 0.4) :- member(Name, [f, ff, fff, ffffff, fffffff]).
role(zone, [Name], 0.5) :- member(Name, [zone, '+hh:mm', '+hhmm']).
role(week, ['WW', 'W'], 1.5).       role(week, [week_from_sunday], 1.7). role(week, [week_from_monday], 2.6).
role(week, [week_of_month], 2.8).   role(nth, [nth_weekday], 2.6).
role(quarter, [quarter], 1.8).      role(quarter, [quarterth], 1.5).    role(half_year, [half_year], 3.2).
role(weekday_number, [weekday_from_monday], 2.2).
role(weekday_number, [weekday_from_sunday], 2.4).
role(day_of_year, ['DDD', day_of_year], 2.0).                           role(month_length, [days_in_month], 2.8).
role(count, [Name], 1.5) :- member(Name, [serial, unix, unix_ms]).
role(days, [days], 0.8).            role(hour_of_day, [hours_of_day], 0.2).
role(minutes, [minutes_00, minutes], 1.2).                              role(seconds, [seconds], 1.4).

part_place(hour, 4).
part_place(minute, 5).
part_place(second, 6).

sometimes_missing(Moments, Role) :-
    part_place(Role, Place),
    once(( member(Without, Moments), Without \== none, arg(Place, Without, none), \+ arg(4, Without, none) )),
    once(( member(With, Moments), With \== none, \+ arg(Place, With, none) )).

opening(Tails, "", Tails).
opening(Tails, Before, Rests) :-
    member(Before, ["Q", "W", "H", "FY", "Week ", "CW", "KW"]),
    maplist(string_concat(Before), Rests, Tails).

slots(Before, Tails, Rows, Used, [slot(Before, Role, Items, Cost)|Slots], Rests) :-
    Rows = rows(Moments, Choices, _),
    Tails = [Tail|_],
    member(choice(Role, Shown, Cost), Choices),
    \+ memberchk(Role, Used),
    may_follow(Role, Used, Before),
    \+ ( Used = [Last|Earlier], out_of_order([Role, Last]), \+ announces(Before, Role), out_of_order([Last|Earlier]) ),
    findall(Left-Item, ( member(Item-Text, Shown), sub_string(Tail, 0, _, _, Text), \+ touches(Before, Used, Item),
                         maplist(after(Item), Moments, Tails, Left) ), Matches),
    group_pairs_by_key(Matches, Groups),
    member(Tails1-Items, Groups),
    more_slots(Tails1, Tails, Rows, [Role|Used], Slots, Rests).

% One unusual turn is allowed in a pattern. Roles are listed latest first.
out_of_order([Role, Previous|Roles]) :- ( follows(Previous, Role, _) -> out_of_order([Previous|Roles]) ; true ).

% A number that touches the one before it has a fixed width.
touches("", [Previous|_], field(Name)) :-
    \+ memberchk(Previous, [month_name, weekday, half]),
    memberchk(Name, ['M', 'D', 'H', h, m, s, 'W', day_of_year, quarter, half_year, nth_weekday, week_of_month, days,
                     week_from_sunday, week_from_monday, weekday_from_monday, weekday_from_sunday]).

may_follow(fraction, Used, Before) :- !, Used = [second|_], memberchk(Before, [".", ",", ":", ""]).
may_follow(hour_of_day, Used, _) :- !, Used = [days|_].
may_follow(minute, [Last|_], _) :- !, memberchk(Last, [hour, hour_of_day]).
may_follow(second, [Last|_], _) :- !, memberchk(Last, [minute, minutes]).
may_follow(_, Used, _) :- Used \== [minute], Used \== [second].

more_slots(Tails, Previous, _, _, [], Tails) :- maplist(ends_cleanly, Previous, Tails).
more_slots(Tails, Previous, Rows, [Last|Used], [slot("", Role, [optional(:, Name)], 0.2)|Slots], Rests) :-
    Rows = rows(Moments, _, Optional),
    ( Last == hour -> Role = minute, Name = mm ; Last == minute, Role = second, Name = ss ),
    memberchk(Role, Optional),
    maplist(after(optional(:, Name)), Moments, Tails, Tails1),
    more_slots(Tails1, Previous, Rows, [Role, Last|Used], Slots, Rests),
    \+ memberchk(slot(_, second, [field(_)|_], _), Slots).
more_slots(Tails, _, Rows, Used, Slots, Rests) :-
    Tails = [Tail|_],
    literal(Tail, 0, Before),
    maplist(string_concat(Before), Tails1, Tails),
    slots(Before, Tails1, Rows, Used, Slots, Rests).

after(Item, Moment, Tail, Rest) :- item_value(Item, Moment, Value), string_concat(Value, Rest, Tail).

% A pattern does not stop inside a number or a word.
ends_cleanly(Tail, Rest) :-
    (   string_code(1, Rest, Next), char_class(Next, Class), ( Class == digit ; Class == lower )
    ->  string_length(Tail, Length), string_length(Rest, Left), At is Length - Left,
        string_code(At, Tail, Last), char_class(Last, Before),
        ( Class == digit -> Before \== digit ; Before == digit )
    ;   true
    ).

literal(Tail, Length, Text) :-
    Next is Length + 1,
    string_code(Next, Tail, Code),
    (   sub_string(Tail, 0, Length, _, Text)
    ;   Length < 12, \+ char_class(Code, digit), Code \== 0'{, Code \== 0'},
        literal(Tail, Next, Text)
    ).

% Times alone keep the parts that each has. Beside a date, people want one layout.
group_fit(Moment, Rests-Parses, fit(Cost, Pattern, Rests)) :-
    maplist(optional_count, Parses, Counts),
    max_list(Counts, Most),
    member(Slots, Parses),
    optional_count(Slots, Count),
    ( arg(3, Moment, none) -> Unevenness is 3 * (Most - Count) ; Unevenness is 1.5 * Count ),
    foldl(slot_cost(Slots), Slots, start-0, _-SlotsCost),
    padding(Slots, Style, StyleCost),
    Cost is SlotsCost + StyleCost + Unevenness,
    maplist(slot_text(Style), Slots, Texts),
    atomics_to_string(Texts, Pattern).

optional_count(Slots, Count) :- findall(x, member(slot(_, _, [optional(_, _)], _), Slots), Found), length(Found, Count).

slot_cost(Slots, slot(Before, Role, Items, Own), Previous-Cost0, Role-Cost) :-
    (   announces(Before, Role) -> Placed is 0.8 - min(Own, 1.5)
    ;   literal_cost(Before, Literal),
        ( follows(Previous, Role, Order) -> true ; Order = 1.8 ),
        Placed is Literal + Order
    ),
    ( unusual(Before, Previous, Role, Items, Slots) -> Oddity = 2.5 ; Oddity = 0 ),
    ( habit(Before, Previous, Role, Items, Slots, Habit) -> true ; Habit = 0 ),
    Cost is Cost0 + Own + Placed + Oddity + Habit.

% What settles 05/05 and May, which fit two patterns alike.
habit("/", day, month, _, _, 0.1).
habit("-", month, day, _, [slot(_, month, _, _)|_], 0.1).
habit(".", month, day, _, [slot(_, month, _, _)|_], 1.6).
habit(Before, Previous, month_name, [field(Name)], _, 1.6) :-
    Previous \== start, memberchk(Before, ["", "-", "/"]), memberchk(Name, ['Month', 'MONTH', month]).
habit(_, month_name, hour, _, Slots, 1.6) :- \+ memberchk(slot(_, day, _, _), Slots).

announces(Before, Role) :-
    Before \== "",
    string_lower(Before, Lower),
    split_string(Lower, "", " ,-/(", [Word]),
    memberchk(Word-Role, ["q"-quarter, "quarter"-quarter, "w"-week, "wk"-week, "week"-week, "cw"-week, "kw"-week,
                          "#"-nth, "h"-half_year, "day"-day_of_year]).

literal_cost("", 0) :- !.
literal_cost(Text, Cost) :-
    date_tokens(Text, Tokens),
    foldl(token_cost, Tokens, 0.05, Cost).

token_cost(w(Word), Cost0, Cost) :- !,
    (   memberchk(Word, [t, h, m, d, of, at, de, the, on, fy, quarter, hr, hrs, min,
                         day, days, hour, hours, minutes, and, 年, 月, 日])
    ->  Cost is Cost0 + 0.4
    ;   atom_length(Word, Length), Cost is Cost0 + 1 + 1.2 * Length
    ).
token_cost(_, Cost0, Cost) :- Cost is Cost0 + 0.05.

follows(start, Role, 0) :- \+ memberchk(Role, [fraction, zone]).
follows(Previous, Role, 0.1) :- usual_next(Previous, Roles), memberchk(Role, Roles).
follows(year, day, 1.6).
follows(Previous, Role, 0.5) :- memberchk(Role, [weekday, hour, zone]), Previous \== start.
follows(Previous, Role, 0.5) :-
    memberchk(Previous, [minute, second, half]), memberchk(Role, [year, month, month_name, day]).

usual_next(year, [month, month_name, hour, quarter, week, day_of_year]).
usual_next(month, [day, year]).
usual_next(month_name, [day, year]).
usual_next(day, [month, month_name, year, hour]).
usual_next(weekday, [day, month, month_name, year, hour, week, nth]).
usual_next(hour, [minute, half]).
usual_next(minute, [second, half, zone]).
usual_next(second, [fraction, half, zone]).
usual_next(fraction, [half, zone]).
usual_next(days, [hour_of_day]).
usual_next(hour_of_day, [minute]).
usual_next(minutes, [second]).
usual_next(quarter, [year]).
usual_next(week, [year, weekday_number]).
usual_next(nth, [month_name]).

% The 12-hour clock goes with AM and PM, and an ISO week with its own year.
unusual(_, _, hour, [field(Name)|_], Slots) :-
    ( memberchk(Name, [hh, h]) -> \+ memberchk(slot(_, half, _, _), Slots) ; memberchk(slot(_, half, _, _), Slots) ).
unusual(_, _, year, [field('YYYY')], Slots) :- has_iso_week(Slots).
unusual(_, _, year, [field(week_year)], Slots) :- \+ has_iso_week(Slots).
unusual(":", _, Role, _, _) :- memberchk(Role, [year, month, day]).
unusual(":", Previous, _, _, _) :- memberchk(Previous, [month, day]).
unusual(Before, _, month, _, Slots) :- memberchk(slot(_, month_name, _, _), Slots), Before \== "".
unusual("", second, fraction, _, _).
unusual(Before, Name, _, _, _) :-       % "Mon" and "day" spell Monday, but no Wednesday
    memberchk(Name, [weekday, month_name]), string_code(1, Before, Code), char_class(Code, lower).

has_iso_week(Slots) :- memberchk(slot(_, week, [field(Name)|_], _), Slots), memberchk(Name, ['WW', 'W']).

%   padding(+Slots, -Style, -Cost) is multi.
%
%   Style is `style(Date, Hour, Rest)`, each `padded` or `bare`, for the slots that leave it open.

padding(Slots, style(Date, Hour, Rest), Cost) :-
    (   shown(Slots, [month, day], Date) -> DateCost = 0
    ;   date_habit(Slots, Habit, Gap), open_style(Slots, [month, day], Habit, Gap, Date, DateCost)
    ),
    (   Slots = [_] -> HourHabit = bare
    ;   memberchk(slot(_, half, _, _), Slots) -> HourHabit = bare
    ;   memberchk(slot(_, month, _, _), Slots) -> HourHabit = Date
    ;   member(slot(Before, minute, _, _), Slots), sub_string(Before, _, _, _, " ") -> HourHabit = bare
    ;   HourHabit = padded
    ),
    ( Slots = [slot(_, year, _, _)|_], HourHabit == padded -> HourGap = never ; HourGap = 1.6 ),
    open_style(Slots, [hour], HourHabit, HourGap, Hour, HourCost),
    (   Slots = [_] -> open_style(Slots, [minute, second, week, day_of_year, minutes], bare, 1.6, Rest, RestCost)
    ;   RestCost = 0,
        (   member(slot(Before, Role, [_, _], _), Slots), \+ memberchk(Role, [month, day, hour]),
            sub_string(Before, _, _, _, " ")
        ->  Rest = bare
        ;   Rest = padded
        )
    ),
    Cost is DateCost + HourCost + RestCost.

shown(Slots, Roles, Style) :-
    member(slot(_, Role, [field(Name)], _), Slots), memberchk(Role, Roles),
    ( memberchk(Name, ['MM', 'DD']) -> Style = padded ; memberchk(Name, ['M', 'D']), Style = bare ).

date_habit([_], bare, 0.6) :- !.
date_habit(Slots, padded, never) :-
    ( Slots = [slot(_, year, _, _), slot(_, month, _, _)|_] ; Slots = [_, slot("", _, _, _)|_] ), !.
date_habit(Slots, bare, 1.0) :-
    memberchk(slot(_, month_name, _, _), Slots),
    \+ memberchk(slot("-", _, _, _), Slots), \+ memberchk(slot("/", _, _, _), Slots), !.
date_habit(_, padded, 1.0).

open_style(_, _, Habit, _, Habit, 0).
open_style(Slots, Roles, Habit, Gap, Other, Gap) :-
    Gap \== never,
    once(( member(slot(_, Role, [_, _], _), Slots), memberchk(Role, Roles) )),
    ( Habit == padded -> Other = bare ; Other = padded ).

slot_text(style(Date, Hour, Rest), slot(Before, Role, Items, _), Text) :-
    (   Items = [Padded, Bare]
    ->  ( ( Role == month ; Role == day ) -> Style = Date ; Role == hour -> Style = Hour ; Style = Rest ),
        ( Style == padded -> Item = Padded ; Item = Bare )
    ;   Items = [Item]
    ),
    item_parts(Item, Parts),
    atomics_to_string([Before, "{"|Parts], Text).

item_parts(field(Name), [Name, "}"]).
item_parts(foreign(Name, Language), [Name, " ", Language, "}"]).
item_parts(optional(Mark, Name), [Mark, Name, "?}"]).
