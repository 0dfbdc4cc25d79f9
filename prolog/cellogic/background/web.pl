:- module(cellogic_web, []).
:- reexport(web/urls).
:- reexport(web/paths).
:- reexport(web/networks).
:- reexport(web/colors).
:- reexport(web/books).

/** <module> URLs, file paths, IP addresses, colors and ISBNs */
