:- module(cellogic_contacts, []).
:- reexport(contacts/emails).
:- reexport(contacts/phones).
:- reexport(contacts/places).
:- reexport(contacts/addresses).

/** <module> Email addresses, phone numbers, countries and postal addresses */
