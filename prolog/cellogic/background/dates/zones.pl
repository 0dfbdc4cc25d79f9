:- module(cellogic_zones,
          [ to_zone/3,                  % +Zone, +Date, -Converted
            between_zones/4,            % +From, +To, +Date, -Converted
            from_named_zone/4,          % +To, +Date, +From, -Converted
            to_named_zone/4,            % +From, +Date, +To, -Converted
            between_named_zones/4,      % +Date, +From, +To, -Converted
            zone_like/1                 % +Text
          ]).
:- use_module(library(lists), [member/2]).
:- use_module('../../synthesis/registry').
:- use_module('../facts/zone_abbreviations').
:- use_module(calendar).
:- use_module(grammar, [date_tokens/2, zone_offset//1]).
:- background(dates).
:- set_prolog_flag(optimise, true).

/** <module> Time zones

A zone is text: an abbreviation or an offset ("CET", "UTC+5:30"), which never
changes, or a place ("Europe/Paris", "Paris", "Pacific Standard Time"), whose
offset depends on the date. Places are known from 1970 on.
*/

primitive(to_zone(Zone), [date], date, 1.0, [input, "in the time zone", Zone]).
primitive(between_zones(From, To), [date], date, 2.0, [input, "converted from", From, "to", To]).
primitive(from_named_zone(To), [date, text], date, 1.0, [input(1), "converted from the zone in", input(2), "to", To]).
primitive(to_named_zone(From), [date, text], date, 1.0, [input(1), "converted from", From, "to the zone in", input(2)]).
primitive(between_named_zones, [date, text, text], date, 0.5,
          [input(1), "converted from the zone in", input(2), "to the zone in", input(3)]).

%!  to_zone(+Zone, +Date, -Converted) is semidet.
%
%   Date says which zone it is in.

to_zone(To, Moment, Converted) :- arg(7, Moment, zone(_, _)), between_zones("UTC", To, Moment, Converted).

%!  between_zones(+From, +To, +Date, -Converted) is semidet.
%
%   From serves where Date names no zone. A time that the clocks skipped fails,
%   and one that they showed twice is taken as the first.

between_zones(From, To, Moment, Converted) :-
    clock_seconds(Moment, _),
    moment_seconds(Moment, Local),
    (   arg(7, Moment, zone(Offset, _))
    ->  true
    ;   zone_rules(From, Moment, Rules),
        once(( member(Days, [-1, 1]),
               Near is Local + 86400 * Days,
               zone_at(Rules, Near, zone(Offset, _)),
               Tried is Local - Offset,
               zone_at(Rules, Tried, zone(Offset, _)) ))
    ),
    Universal is Local - Offset,
    zone_rules(To, Moment, TargetRules),
    zone_at(TargetRules, Universal, Zone),
    Zone = zone(East, _),
    Seconds is Universal + East,
    Moment = moment(Year, Month, Day, Hour, Minute, Second, _),
    seconds_moment(Seconds, moment(Year, Month, Day, Hour, Minute, Second, Zone), Converted).

%!  from_named_zone(+To, +Date, +From, -Converted) is semidet.
%!  to_named_zone(+From, +Date, +To, -Converted) is semidet.
%!  between_named_zones(+Date, +From, +To, -Converted) is semidet.

from_named_zone(To, Moment, From, Converted) :- between_zones(From, To, Moment, Converted).

to_named_zone(From, Moment, To, Converted) :- between_zones(From, To, Moment, Converted).

between_named_zones(Moment, From, To, Converted) :- between_zones(From, To, Moment, Converted).

%!  zone_like(+Text) is semidet.
%
%   Text may name a zone. This needs no look at the large file of places.

zone_like(Text) :-
    (   fixed_zone(Text, _) -> true
    ;   date_tokens(Text, Tokens), Tokens = [w(_)|_], \+ member(n(_, _), Tokens), length(Tokens, Length), Length =< 7
    ).

% A place needs a date, unless its clocks no longer change.
zone_rules(Text, Moment, Rules) :-
    (   fixed_zone(Text, Zone)
    ->  Rules = Zone
    ;   place_history(Text, Rule, Zones, Changes),
        ( moment_day(Moment, _) -> Rules = history(Rule, Zones, Changes) ; Rule = zone(_, _), Rules = Rule )
    ).

fixed_zone(Text, zone(Offset, Name)) :-
    date_tokens(Text, Tokens),
    (   Tokens = [w(Word)]
    ->  zone_abbreviation(Word, Offset), string_upper(Word, Name)
    ;   ( Tokens = [w(Word)|Rest] -> zone_abbreviation(Word, 0) ; Rest = Tokens ),
        zone_offset(Offset, Rest, []), Name = ""
    ).

place_history(Text, Rule, Zones, Changes) :-
    string_lower(Text, Lower),
    normalize_space(atom(Spaced), Lower),
    atomic_list_concat(Words, ' ', Spaced),
    atomic_list_concat(Words, '_', Name),
    zone_number(Name, Number),
    zone_history(Number, Rule, Zones, Changes).

:- autoload('../facts/zone_rules', [zone_number/2, zone_history/4]).

zone_at(zone(Offset, Name), _, zone(Offset, Name)).
zone_at(history(Rule, Zones, Changes), Seconds, Zone) :-
    Changes = [Latest-_|_],
    (   Seconds >= Latest
    ->  zone_at(Rule, Seconds, Zone)
    ;   member(Since-Kind, Changes), Seconds >= Since
    ->  arg(Kind, Zones, Zone)
    ).
zone_at(yearly(Standard, Summer, Start, End), Seconds, Zone) :-
    Day is floor(Seconds) div 86400,
    number_day(Day, Year, _, _),
    change_time(Start, Year, Standard, From),
    change_time(End, Year, Summer, To),
    (   ( From < To -> Seconds >= From, Seconds < To ; ( Seconds >= From ; Seconds < To ) )
    ->  Zone = Summer
    ;   Zone = Standard
    ).

change_time(on(Month, Week, Weekday, Clock), Year, zone(Offset, _), Seconds) :-
    ( Week == 5 -> Nth = last ; Nth = Week ),
    nth_weekday(Year, Month, Nth, Weekday, Day),
    Seconds is 86400 * Day + Clock - Offset.
