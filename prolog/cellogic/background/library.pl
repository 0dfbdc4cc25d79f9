:- module(cellogic_library, []).
:- reexport(basics).
:- reexport(letters).
:- reexport(cuts).
:- reexport(joins).
:- reexport(conditions).
:- reexport(blanks).
:- reexport(across).
:- use_module(spans).
:- reexport(editing).
:- reexport(lists).
:- reexport(encodings).
:- reexport(numbers).
:- reexport(units).
:- reexport(dates).
:- reexport(names).
:- reexport(companies).
:- reexport(contacts).
:- reexport(web).
:- reexport(categories).
:- reexport(lookups).

/** <module> The background knowledge of `transform`, a file per domain

synthesis/registry.pl says how such a file is written.
*/
