:- module(cellogic_dates, []).
:- reexport(dates/reading, except([parts_moment/4, short_year/1])).
:- reexport(dates/writing, except([field/3, item_value/3])).
:- reexport(dates/styles, except([styled_by_cell/8])).
:- reexport(dates/arithmetic).
:- reexport(dates/checking).
:- reexport(dates/zones, except([zone_like/1])).
:- use_module(dates/columns).
:- use_module(dates/proposals).

/** <module> Dates, times, durations and time zones

A program reads text as a date, may move or round it, and writes it by a pattern.
calendar.pl describes the value that passes between those steps.
*/
