:- module(cellogic_editing, []).
:- reexport(editing/replacing).
:- reexport(editing/characters).
:- reexport(editing/ends).
:- reexport(editing/markup).
:- reexport(editing/layout).
:- reexport(editing/identifiers).

/** <module> Edits that keep most of a text: replacing, cleaning, padding and restyling

Every step here has a parameter, so it runs only where its file proposes it. That
keeps a large vocabulary from slowing the tasks that do not need it.
*/
