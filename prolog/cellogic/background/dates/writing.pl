:- module(cellogic_date_writing,
          [ write_date/3,               % +Pattern, +Date, -Text
            write_period/6,             % +Count, +Unit, +StartPattern, +EndPattern, +Date, -Text
            date_part/3,                % +Part, +Date, -Number
            field/3,                    % +Name, +Date, -Atomic
            item_value/3                % +Item, +Date, -Atomic
          ]).
:- use_module(library(apply), [exclude/3, foldl/5]).
:- use_module('../../synthesis/registry').
:- use_module('../facts/date_names').
:- use_module('../letters', [upper_case/2, sentence_case/2]).
:- use_module(arithmetic, [shift_date/4]).
:- use_module(calendar).
:- background(dates).
:- set_prolog_flag(optimise, true).

/** <module> From a date to text

A pattern is text with fields in braces, as in "{D} {Month} {YYYY}, {HH}:{mm}".
docs/background/dates.md lists the fields. `{Month fr}` names a language, and
`{:ss?}` is written, with its colon, only where the date has that part.
*/

:- dynamic prepared_pattern/2, write_prepared_date/3.

primitive(write_date(Pattern), [date], text, 0.4, [input, "written as", quoted(Pattern)]).
primitive(write_period(Count, Unit, Start, End), [date], text, 0.7,
          [input, "written as", quoted(Start), "and then,", Count, Unit, "later, as", quoted(End)]).
primitive(date_part(Part), [date], number, 1.5, ["the", Part, "of", input]).

%!  write_date(+Pattern, +Date, -Text) is semidet.
%
%   Fails where Date lacks a part. A missing time of day counts as zero.

write_date(Pattern, Moment, Text) :-
    pattern_items(Pattern, Items),
    item_values(Items, Moment, Values),
    atomics_to_string(Values, Text).

item_values([], _, []).
item_values([Item|Items], Moment, [Value|Values]) :-
    item_value(Item, Moment, Value), item_values(Items, Moment, Values).

%!  write_period(+Count, +Unit, +StartPattern, +EndPattern, +Date, -Text) is semidet.
%
%   Date, and then the date Count Units later.

write_period(Count, Unit, StartPattern, EndPattern, Start, Text) :-
    shift_date(Count, Unit, Start, End),
    write_date(StartPattern, Start, StartText),
    write_date(EndPattern, End, EndText),
    string_concat(StartText, EndText, Text).

%!  date_part(+Part, +Date, -Number) is semidet.

date_part(Part, Moment, Number) :-
    (   part_place(Part, Place)
    ->  arg(Place, Moment, Number), rational(Number)
    ;   Part == length_in_hours, arg(7, Moment, elapsed), clock_seconds(Moment, Seconds), Number is Seconds rdiv 3600
    ).

part_place(year, 1).
part_place(month, 2).
part_place(day, 3).
part_place(hour, 4).
part_place(minute, 5).
part_place(second, 6).

pattern_items(Pattern, Items) :- split_string(Pattern, "{}", "", Parts), parts_items(Parts, Items).

parts_items([Text], [text(Text)]) :- !.
parts_items([Text, Written|Parts], [text(Text), Item|Items]) :-
    atom_string(Name, Written),
    (   sub_atom(Name, Before, 1, 0, ?)
    ->  sub_atom(Name, 0, 1, _, Mark), Length is Before - 1, sub_atom(Name, 1, Length, _, Field),
        Item = optional(Mark, Field)
    ;   sub_atom(Name, Before, 1, 2, ' ')
    ->  sub_atom(Name, 0, Before, _, Field), sub_atom(Name, _, 2, 0, Language),
        Item = foreign(Field, Language)
    ;   Item = field(Name)
    ),
    parts_items(Parts, Items).

%!  item_value(+Item, +Date, -Atomic) is semidet.

item_value(text(Text), _, Text).
item_value(field(Name), Moment, Value) :- field(Name, Moment, Value), !.
item_value(foreign(Name, Language), Moment, Value) :- name_field(Name, Language, Moment, Value).
item_value(optional(Mark, Name), Moment, Value) :-
    ( Name == mm -> arg(5, Moment, Part) ; Name == ss, arg(6, Moment, Part) ),
    ( Part == none -> Value = '' ; field(Name, Moment, Digits), atom_concat(Mark, Digits, Value) ), !.

%!  field(+Name, +Date, -Atomic) is semidet.

field('YYYY', moment(Year, _, _, _, _, _, _), Year) :- integer(Year).
field('YY', moment(Year, _, _, _, _, _, _), Text) :- integer(Year), Short is Year mod 100, two_digits(Short, Text).
field('M', moment(_, Month, _, _, _, _, _), Month) :- integer(Month).
field('MM', moment(_, Month, _, _, _, _, _), Text) :- two_digits(Month, Text).
field('Mon', moment(_, Month, _, _, _, _, _), Text) :- english_month(Month, Text, _).
field('Month', moment(_, Month, _, _, _, _, _), Text) :- english_month(Month, _, Text).
field('D', moment(_, _, Day, _, _, _, _), Day) :- integer(Day).
field('DD', moment(_, _, Day, _, _, _, _), Text) :- two_digits(Day, Text).
field('Dth', moment(_, _, Day, _, _, _, _), Text) :- integer(Day), ordinal(Day, Text).
field('H', moment(_, _, Day, Hour, _, _, _), Value) :- ( integer(Hour) -> Value = Hour ; integer(Day), Value = 0 ).
field('HH', moment(_, _, Day, Hour, _, _, _), Text) :-
    ( two_digits(Hour, Text) -> true ; integer(Hour) -> Text = Hour ; integer(Day), Text = '00' ).
field(h, Moment, Value) :- \+ arg(7, Moment, elapsed), field('H', Moment, Hour), Value is (Hour + 11) mod 12 + 1.
field(hh, Moment, Text) :- field(h, Moment, Hour), two_digits(Hour, Text).
field(m, Moment, Value) :- field('H', Moment, _), arg(5, Moment, Minute), or_zero(Minute, Value).
field(mm, moment(_, _, Day, Hour, Minute, _, _), Text) :-
    ( two_digits(Minute, Text) -> true ; ( integer(Hour) -> true ; integer(Day) ), Text = '00' ).
field(s, Moment, Value) :- field('H', Moment, _), arg(6, Moment, Second), or_zero(Second, Exact), Value is floor(Exact).
field(ss, Moment, Text) :-
    arg(6, Moment, Second), ( two_digits(Second, Text) -> true ; field(s, Moment, Whole), two_digits(Whole, Text) ).
field(f, Moment, Text) :- decimals(1, Moment, Text).
field(ff, Moment, Text) :- decimals(2, Moment, Text).
field(fff, Moment, Text) :- decimals(3, Moment, Text).
field(ffffff, Moment, Text) :- decimals(6, Moment, Text).
field(fffffff, Moment, Text) :- decimals(7, Moment, Text).
field('AM', Moment, Text) :- half(Moment, 'AM', 'PM', Text).
field(am, Moment, Text) :- half(Moment, am, pm, Text).
field('A.M.', Moment, Text) :- half(Moment, 'A.M.', 'P.M.', Text).
field('a.m.', Moment, Text) :- half(Moment, 'a.m.', 'p.m.', Text).
field('A', Moment, Text) :- half(Moment, 'A', 'P', Text).
field(a, Moment, Text) :- half(Moment, a, p, Text).
field('MONTH', Moment, Text) :- name_field('MONTH', en, Moment, Text).
field(month, Moment, Text) :- name_field(month, en, Moment, Text).
field('MON', Moment, Text) :- name_field('MON', en, Moment, Text).
field(mon, Moment, Text) :- name_field(mon, en, Moment, Text).
field('Weekday', Moment, Text) :- calendar_name(en, weekday, long, Moment, Text).
field('WEEKDAY', Moment, Text) :- name_field('WEEKDAY', en, Moment, Text).
field(weekday, Moment, Text) :- name_field(weekday, en, Moment, Text).
field('Wkd', Moment, Text) :- calendar_name(en, weekday, short, Moment, Text).
field('WKD', Moment, Text) :- name_field('WKD', en, Moment, Text).
field(wkd, Moment, Text) :- name_field(wkd, en, Moment, Text).
field(weekday_from_monday, Moment, Weekday) :-
    ( arg(3, Moment, weekday(Weekday)) -> true ; moment_day(Moment, Day), day_weekday(Day, Weekday) ).
field(weekday_from_sunday, Moment, Value) :- field(weekday_from_monday, Moment, Weekday), Value is Weekday mod 7 + 1.
field(nth_weekday, moment(_, _, Day, _, _, _, _), Nth) :- integer(Day), Nth is (Day + 6) // 7.
field('W', Moment, Week) :- moment_day(Moment, Day), iso_week(Day, _, Week).
field('WW', Moment, Text) :- field('W', Moment, Week), two_digits(Week, Text).
field(week_year, Moment, Year) :- moment_day(Moment, Day), iso_week(Day, Year, _).
field(week_from_sunday, Moment, Week) :- week_within(day_of_year, weekday_from_sunday, Moment, Week).
field(week_from_monday, Moment, Week) :- week_within(day_of_year, weekday_from_monday, Moment, Week).
field(week_of_month, Moment, Week) :- week_within('D', weekday_from_sunday, Moment, Week).
field(day_of_year, Moment, Nth) :-
    moment_day(Moment, Day), arg(1, Moment, Year), day_number(Year, 1, 0, Before), Nth is Day - Before.
field('DDD', Moment, Text) :- field(day_of_year, Moment, Nth), padded(3, Nth, Text).
field(days_in_month, moment(Year, Month, _, _, _, _, _), Days) :-
    integer(Year), integer(Month), month_length(Year, Month, Days).
field(quarter, moment(_, Month, _, _, _, _, _), Quarter) :- integer(Month), Quarter is (Month + 2) // 3.
field(quarterth, Moment, Text) :- field(quarter, Moment, Quarter), ordinal(Quarter, Text).
field(half_year, moment(_, Month, _, _, _, _, _), Half) :- integer(Month), Half is (Month + 5) // 6.
field(zone, moment(_, _, _, _, _, _, zone(_, Name)), Name) :- Name \== "".
field('+hh:mm', Moment, Text) :- offset(":", Moment, Text).
field('+hhmm', Moment, Text) :- offset("", Moment, Text).
field(unix, Moment, Value) :- universal(Moment, Seconds), Value is floor(Seconds).
field(unix_ms, Moment, Value) :- universal(Moment, Seconds), Value is floor(1000 * Seconds).
field(serial, Moment, Serial) :-
    moment_day(Moment, Day), Day >= -25567, ( Day >= -25508 -> Serial is Day + 25569 ; Serial is Day + 25568 ).
field(days, Moment, Days) :- arg(7, Moment, elapsed), arg(4, Moment, Hours), Days is Hours // 24.
field(hours_of_day, Moment, Rest) :- arg(7, Moment, elapsed), arg(4, Moment, Hours), Rest is Hours mod 24.
field(minutes, Moment, Value) :- field(seconds, Moment, Seconds), Value is Seconds // 60.
field(minutes_00, Moment, Text) :- field(minutes, Moment, Minutes), padded(2, Minutes, Text).
field(seconds, Moment, Value) :- arg(3, Moment, none), clock_seconds(Moment, Seconds), Value is floor(Seconds).

% Tables, since a look-up is the quickest way to write the commonest fields.
term_expansion(two_digits, Facts) :-
    findall(two_digits(N, Text), ( between(0, 99, N), format(atom(Text), "~`0t~d~2|", [N]) ), Facts).
term_expansion(english_month, Facts) :-
    calendar_names(en, month, short, Shorts),
    calendar_names(en, month, long, Longs),
    findall(english_month(N, Short, Long),
            ( arg(N, Shorts, S), arg(N, Longs, L), atom_string(Short, S), atom_string(Long, L) ), Facts).

two_digits.
english_month.

name_field(Name, Language, Moment, Text) :-
    name_style(Name, Kind, Width, Case),
    calendar_name(Language, Kind, Width, Moment, Plain),
    cased(Case, Plain, Text).

calendar_name(Language, Kind, Width, Moment, Text) :-
    ( Kind == month -> field('M', Moment, N) ; field(weekday_from_monday, Moment, N) ),
    calendar_names(Language, Kind, Width, Names), !,
    arg(N, Names, Text).

name_style('Month', month, long, title).     name_style('Mon', month, short, title).
name_style('MONTH', month, long, upper).     name_style('MON', month, short, upper).
name_style(month, month, long, lower).       name_style(mon, month, short, lower).
name_style('Weekday', weekday, long, title). name_style('Wkd', weekday, short, title).
name_style('WEEKDAY', weekday, long, upper). name_style('WKD', weekday, short, upper).
name_style(weekday, weekday, long, lower).   name_style(wkd, weekday, short, lower).

cased(title, Text, Cased) :- sentence_case(Text, Cased).
cased(upper, Text, Cased) :- upper_case(Text, Cased).
cased(lower, Text, Cased) :- string_lower(Text, Cased).

ordinal(N, Text) :-
    Last is N mod 10,
    ( N // 10 =\= 1, Last >= 1, arg(Last, suffixes(st, nd, rd), Suffix) -> true ; Suffix = th ),
    atom_concat(N, Suffix, Text).

half(Moment, Morning, Afternoon, Text) :-
    \+ arg(7, Moment, elapsed),
    field('H', Moment, Hour),
    ( Hour < 12 -> Text = Morning ; Text = Afternoon ).

decimals(Width, Moment, Text) :-
    field(s, Moment, Whole), arg(6, Moment, Second), or_zero(Second, Exact),
    Digits is floor((Exact - Whole) * 10^Width),
    padded(Width, Digits, Text).

padded(Width, N, Text) :- format(string(Text), "~`0t~d~*|", [N, Width]).

% Week 1 holds the first day of the year or month, as in a spreadsheet's WEEKNUM.
week_within(DayField, WeekdayField, Moment, Week) :-
    field(DayField, Moment, Nth), field(WeekdayField, Moment, Weekday),
    Week is (Nth - Weekday + 6) // 7 + 1.

offset(Mark, moment(_, _, _, _, _, _, zone(Offset, _)), Text) :-
    ( Offset < 0 -> Sign = (-) ; Sign = (+) ),
    Hours is abs(Offset) // 3600, Minutes is abs(Offset) // 60 mod 60,
    two_digits(Hours, HH), two_digits(Minutes, MM),
    atomics_to_string([Sign, HH, Mark, MM], Text).

universal(Moment, Seconds) :-
    moment_day(Moment, _), moment_seconds(Moment, Local),
    ( arg(7, Moment, zone(Offset, _)) -> Seconds is Local - Offset ; Seconds = Local ).

%!  prepared(+Step, -Faster) is semidet.
%
%   For replay: a pattern becomes one clause, made of the bodies of its fields.

prepared(write_date(Pattern), write_prepared_date(Key)) :-
    (   prepared_pattern(Pattern, Key)
    ->  true
    ;   pattern_items(Pattern, Items),
        foldl(unfolded(Moment), Items, Values0, Body, (atomics_to_string(Values, Text), !)),
        exclude(==(""), Values0, Values),
        flag(cellogic_date_pattern, Key, Key + 1),
        assertz((write_prepared_date(Key, Moment, Text) :- Body)),
        assertz(prepared_pattern(Pattern, Key))
    ).

unfolded(Moment, Item, Value, Body, Rest) :-
    (   Item = text(Value) -> Body = Rest
    ;   Item = field(Name), clause(field(Name, Moment, Value), Goal) -> Body = (Goal, Rest)
    ;   Body = (item_value(Item, Moment, Value), Rest)
    ).
