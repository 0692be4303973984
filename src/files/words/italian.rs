//! Italian. Words that an earlier language has too are in its table.

use super::{Kind::*, Language};

#[rustfmt::skip]
pub const WORDS: Language = &[
    (UserCode, "matricola|codice dipendente"),
    (UserName, "nominativo|cognome e nome|nome e cognome|dipendente|studente"),
    (LastName, "cognome"),
    (Timestamp, "data e ora|informazioni cronologiche"),
    (Date, "giorno"),
    (Arrival, "ora|entrata|ingresso|ora di entrata"),
    (Status, "stato"),
    (Attendance, "presenza"),
    (Joined, "data di assunzione|data assunzione"),
    (Left, "data di cessazione|data cessazione"),
    (HoursWorked, "ore|ore lavorate"),
    (Duration, "durata"),
    (Balance, "residuo"),
    (Departure, "uscita"),
    (PlanOrDuration, "ore|durata|straordinario"),
    (OtherDate, "nascita|assunzione"),
    (Birth, "nascita"),
    (Late, "ritardo"),
    (Excused, "ferie|malattia|permesso|giustificato|giustificata"),
    (Absent, "assente|assenza|ingiustificato|ingiustificata"),
    (DayOff, "riposo"),
    (Total, "totale"),
    (MonthLabel, "mese"),
    (AnyTime, "ora"),
    (Start, "inizio|dal"),
    (End, "fine|al"),
    (Half, "mezza giornata"),
    (Approved, "approvato"),
    (Months, "gennaio,gen|febbraio|marzo|aprile|maggio,mag|giugno,giu|luglio,lug|agosto|settembre|ottobre,ott|\
        novembre|dicembre"),
    (Weekdays, "lunedì|martedì|mercoledì|giovedì,gio|venerdì|sabato|domenica"),
];
