//! French.

use super::{Kind::*, Language};

#[rustfmt::skip]
pub const WORDS: Language = &[
    (UserCode, "matricule|identifiant|numéro étudiant|code employé"),
    (Account, "courriel|adresse e-mail|utilisateur"),
    (UserName, "nom complet|nom et prénom|nom prénom|employé|salarié|élève|étudiant"),
    (FirstName, "prénom"),
    (LastName, "nom|nom de famille"),
    (RowNumber, "n°"),
    (Timestamp, "horodatage|horodateur|date et heure"),
    (Date, "jour"),
    (Arrival, "heure|arrivée|heure d'arrivée|entrée|heure d'entrée|première participation"),
    (Status, "statut|état"),
    (Attendance, "présence"),
    (CameOrNot, "présent"),
    (Joined, "date d'embauche|date d'entrée"),
    (Left, "date de sortie|date de départ"),
    (Group, "service|département|équipe|groupe|classe"),
    (Cycle, "roulement"),
    (HoursWorked, "heures|heures travaillées"),
    (Circumstance, "service|lieu|cours|classe|projet"),
    (Departure, "départ|sortie|fin"),
    (PlanOrDuration, "durée|heures|prévu|prévue|horaire"),
    (OtherDate, "naissance|embauche"),
    (Birth, "naissance"),
    (Present, "présent|présente|à l'heure|télétravail"),
    (Late, "retard"),
    (Excused, "excusé|excusée|congé|congés|maladie|malade|justifié|justifiée|rtt|congé sans solde"),
    (Absent, "absente|injustifié|injustifiée"),
    (Denial, "non|pas|sans|refusé|annulé"),
    (DayOff, "repos|férié|jour férié"),
    (Yes, "oui|vrai"),
    (No, "non|faux"),
    (MadeAt, "édité|imprimé|généré"),
    (MonthLabel, "mois"),
    (Months, "janvier,janv|février,févr,fevrier|mars|avril,avr|mai|juin|juillet,juil|août,aout|septembre|\
        octobre|novembre|décembre,déc,decembre"),
    (Weekdays, "lundi,lun,l|mardi,mar,m|mercredi,mer,m|jeudi,jeu,j|vendredi,ven,v|samedi,sam|dimanche,dim,d"),
];
