//! German.

use super::{Kind::*, Language};

#[rustfmt::skip]
pub const WORDS: Language = &[
    (UserCode, "personalnummer|personalnr|pers nr|mitarbeiternummer|mitarbeiter id|matrikelnummer|ausweisnummer"),
    (Account, "benutzer|benutzername|e-mail-adresse"),
    (UserName, "mitarbeiter|mitarbeiterin|vollständiger name|teilnehmer|schüler"),
    (FirstName, "vorname"),
    (LastName, "nachname"),
    (RowNumber, "nr|lfd nr"),
    (Timestamp, "zeitstempel"),
    (Date, "datum|tag"),
    (Arrival, "uhrzeit|zeit|kommen|kommt|beginn|arbeitsbeginn|ankunft|erster beitritt|beitrittszeit"),
    (Attendance, "anwesenheit"),
    (CameOrNot, "anwesend"),
    (Joined, "eintritt|eintrittsdatum"),
    (Left, "austritt|austrittsdatum"),
    (IdLike, "nummer|nr"),
    (HoursWorked, "stunden|arbeitsstunden|arbeitszeit"),
    (Circumstance, "abteilung|standort|ort|fach|kurs|klasse|projekt"),
    (Departure, "gehen|geht|ende|arbeitsende|bis|verlassen"),
    (PlanOrDuration, "schicht|soll|dauer|stunden|pause|arbeitszeit|besprechungsdauer"),
    (OtherDate, "geburtsdatum|geburtstag|eintritt|eintrittsdatum"),
    (Birth, "geburtsdatum|geburtstag"),
    (Present, "anwesend|pünktlich|homeoffice|dienstreise"),
    (Late, "verspätet|zu spät|verspätung"),
    (Excused, "entschuldigt|urlaub|krank|beurlaubt|elternzeit"),
    (Absent, "abwesend|fehlt|gefehlt|unentschuldigt|nicht anwesend"),
    (Denial, "nicht|ohne|abgelehnt|storniert|unentschuldigt"),
    (Undecided, "beantragt"),
    (DayOff, "frei|feiertag|wochenende"),
    (Punched, "kommen|gehen"),
    (Yes, "ja|wahr"),
    (No, "nein|falsch"),
    (Total, "summe|gesamt"),
    (MadeAt, "erstellt|gedruckt|stand"),
    (MonthLabel, "monat"),
    (Months, "januar,jänner|februar|märz,mär,mrz|april|mai|juni|juli|august|september|oktober,okt|november|\
        dezember,dez"),
    (Weekdays, "montag|dienstag,di|mittwoch,mi|donnerstag,do|freitag|samstag|sonntag,so"),
];
