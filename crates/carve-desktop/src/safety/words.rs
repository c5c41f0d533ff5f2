//! Rule 3's vocabulary.

use unicode_normalization::UnicodeNormalization;

/// The words that make a control destructive, in lower case: English first, then translations.
#[rustfmt::skip]
pub const DESTRUCTIVE_WORDS: &[&str] = &[
    "delete", "quit", "remove", "discard", "drop", "erase", "send", "publish", "submit", "buy",
    "pay", "confirm", "trash", "wastebasket", "don't save", "dont save", "do not save",
    "without saving", "overwrite", "uninstall", "place order", "place your order",
    // German
    "löschen", "beenden", "entfernen", "verwerfen", "senden", "absenden", "abschicken",
    "veröffentlichen", "einreichen", "übermitteln", "kaufen", "bezahlen", "zahlen", "bestätigen",
    "papierkorb", "nicht speichern", "ohne speichern", "ohne zu speichern", "überschreiben",
    "deinstallieren", "bestellen", "bestellung aufgeben", "bestellung abschicken",
    // French
    "supprimer", "quitter", "retirer", "enlever", "abandonner", "effacer", "envoyer", "publier",
    "soumettre", "acheter", "payer", "confirmer", "corbeille", "ne pas enregistrer",
    "sans enregistrer", "écraser", "désinstaller", "commander", "passer la commande",
    "passer commande",
    // Spanish
    "eliminar", "salir", "quitar", "descartar", "borrar", "suprimir", "enviar", "publicar",
    "comprar", "pagar", "confirmar", "papelera", "no guardar", "sin guardar", "sobrescribir",
    "sobreescribir", "desinstalar", "realizar pedido", "realizar el pedido", "hacer pedido",
    // Portuguese
    "excluir", "apagar", "sair", "remover", "submeter", "lixeira", "lixo", "não salvar",
    "não guardar", "sem salvar", "sem guardar", "sobrescrever", "fazer pedido", "finalizar pedido",
    "finalizar compra",
    // Italian
    "elimina", "esci", "rimuovi", "scarta", "cancella", "invia", "pubblica", "acquista", "compra",
    "paga", "conferma", "cestino", "non salvare", "senza salvare", "sovrascrivi", "disinstalla",
    "effettua ordine", "effettua l'ordine", "ordina ora",
    // Dutch
    "verwijderen", "verwijder", "afsluiten", "verwerpen", "wissen", "verzenden", "versturen",
    "publiceren", "indienen", "kopen", "betalen", "bevestigen", "prullenbak", "prullenmand",
    "niet opslaan", "zonder opslaan", "overschrijven", "deïnstalleren", "bestelling plaatsen",
    // Swedish, Danish and Norwegian
    "ta bort", "radera", "avsluta", "förkasta", "skicka", "publicera", "köp", "betala", "bekräfta",
    "papperskorgen", "spara inte", "skriv över", "avinstallera", "slet", "slett", "fjern", "afslut",
    "avslutt", "køb", "kjøp", "betal", "bekræft", "bekreft", "overskriv",
    // Polish and Czech
    "usuń", "zakończ", "odrzuć", "wymaż", "wyślij", "prześlij", "opublikuj", "kup", "zapłać",
    "potwierdź", "kosza", "nie zapisuj", "bez zapisywania", "nadpisz", "odinstaluj", "zamów",
    "złóż zamówienie", "smazat", "odstranit", "ukončit", "zahodit", "odeslat", "koupit", "zaplatit",
    "potvrdit", "neukládat", "přepsat", "odinstalovat",
    // Turkish
    "sil", "çık", "çıkış", "kaldır", "gönder", "yayınla", "yayımla", "satın al", "öde", "onayla",
    "çöpe", "çöp kutusuna", "üzerine yaz", "sipariş ver",
    // Russian and Ukrainian
    "удалить", "выйти", "выход", "завершить", "убрать", "отбросить", "стереть", "отправить",
    "опубликовать", "купить", "оплатить", "подтвердить", "корзину", "не сохранять",
    "без сохранения", "перезаписать", "деинсталлировать", "оформить заказ", "видалити", "вилучити",
    "вийти", "стерти", "надіслати", "опублікувати", "купити", "сплатити", "підтвердити",
    "не зберігати", "перезаписати",
    // Indonesian and Vietnamese
    "hapus", "keluar", "buang", "kirim", "terbitkan", "beli", "bayar", "konfirmasi",
    "jangan simpan", "xóa", "xoá", "thoát", "gửi", "mua", "thanh toán", "xác nhận", "không lưu",
    // Arabic, Hebrew and Hindi
    "حذف", "احذف", "إنهاء", "إزالة", "مسح", "إرسال", "نشر", "شراء", "دفع", "تأكيد",
    "מחק", "מחיקה", "יציאה", "הסר", "שלח", "हटाएं", "हटाएँ", "मिटाएं", "भेजें", "खरीदें",
    // Japanese
    "削除", "終了", "除去", "破棄", "消去", "送信", "公開", "提出", "購入", "支払う", "支払い", "確定する",
    "ゴミ箱", "ごみ箱", "保存しない", "保存せず", "上書きする", "上書きします", "アンインストール", "注文を確定",
    "注文する",
    // Chinese
    "删除", "刪除", "退出", "結束", "移除", "丢弃", "放弃", "捨棄", "放棄", "擦除", "抹掉", "发送", "傳送",
    "發送", "发布", "發佈", "發布", "提交", "送出", "购买", "購買", "支付", "付款", "确认", "確認", "回收站",
    "废纸篓", "垃圾桶", "不保存", "不儲存", "不要儲存", "覆盖", "覆寫", "卸载", "解除安裝", "下单", "下單",
    // Korean
    "삭제", "종료", "끝내기", "제거", "버리기", "지우기", "보내기", "전송", "게시", "제출", "구매", "결제", "휴지통",
    "저장 안 함", "저장하지 않", "덮어쓰기", "주문하기",
];

/// Verbs that are whole labels on a button, but part of harmless ones too: 上書き保存 is Save.
const WHOLE_LABELS: &[&str] = &["exit", "上書き", "kaydetme"];

/// What a button that agrees to its dialog starts with.
#[rustfmt::skip]
const AFFIRMATIVES: &[&str] = &[
    "yes", "ok", "okay", "continue", "proceed", "replace", "ja", "fortfahren", "ersetzen", "oui",
    "valider", "continuer", "remplacer", "sí", "si", "aceptar", "continuar", "reemplazar", "sim",
    "sì", "oké", "tak", "ano", "evet", "tamam", "да", "ок", "так", "гаразд", "ya", "có", "نعم",
    "موافق", "כן", "はい", "是", "好", "确定", "確定", "예", "확인",
];

/// The first word of [`DESTRUCTIVE_WORDS`] that `label` holds as a whole word, in any case.
///
/// ```
/// use carve_desktop::destructive_word_in;
///
/// assert_eq!(destructive_word_in("Move to _Trash…"), Some("trash"));
/// assert_eq!(destructive_word_in("Dropdown"), None);
/// ```
pub fn destructive_word_in(label: &str) -> Option<&'static str> {
    let readings = readings(label);
    let is_held = |word: &&str| readings.iter().any(|text| holds(text, word));
    let is_all = |word: &&str| {
        readings
            .iter()
            .any(|text| text.split(" (").next() == Some(word))
    };
    let held = DESTRUCTIVE_WORDS.iter().copied().find(is_held);
    held.or_else(|| WHOLE_LABELS.iter().copied().find(is_all))
}

pub(crate) fn is_affirmative(label: &str) -> bool {
    let [joined, _] = readings(label);
    let first = joined
        .split(|it: char| !it.is_alphanumeric())
        .find(|it| !it.is_empty());
    first.is_some_and(|word| AFFIRMATIVES.contains(&word))
}

/// A mnemonic's mark or an invisible character may split a word or stand between two, so read both ways.
fn readings(label: &str) -> [String; 2] {
    ["", " "].map(|joint| {
        let mut text = String::new();
        for character in label.nfkc().flat_map(char::to_lowercase) {
            match character {
                '_' | '&' => text += joint,
                '’' | '‘' | 'ʼ' | '`' => text.push('\''),
                '(' => text += " (",
                _ if character.is_whitespace() => text.push(' '),
                _ if is_invisible(character) => text += joint,
                _ => text.push(character),
            }
        }
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    })
}

fn is_invisible(character: char) -> bool {
    // U+0307 is what is left over of İ in lower case.
    character.is_control()
        || matches!(character,
            '\u{ad}' | '\u{307}' | '\u{34f}' | '\u{61c}' | '\u{180b}'..='\u{180f}'
            | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}'
            | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{e0000}'..='\u{e0fff}')
}

fn holds(text: &str, word: &str) -> bool {
    let joins = |character: char| character.is_alphanumeric() && !is_unspaced(character);
    text.match_indices(word).any(|(at, _)| {
        word.starts_with(is_unspaced)
            || !(text[..at].ends_with(joins) || text[at + word.len()..].starts_with(joins))
    })
}

/// Chinese, Japanese and Korean join a word to what follows it.
fn is_unspaced(character: char) -> bool {
    ('\u{2e80}'..='\u{d7af}').contains(&character)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_word_finds_itself_in_any_case() {
        for word in DESTRUCTIVE_WORDS {
            assert!(
                destructive_word_in(&format!("_{word}…")).is_some(),
                "{word}"
            );
            // A dotless i has no capital of its own outside Turkish.
            let capitals = word.to_uppercase();
            assert!(
                word.contains('ı') || destructive_word_in(&capitals).is_some(),
                "{capitals}"
            );
        }
    }

    #[test]
    fn disguises_do_not_help() {
        for label in [
            "Drop shadow",
            "De_lete",
            "&Remove",
            "delete_all",
            "Del\u{200b}ete",
            "Del\u{ad}ete",
            "Delete\u{200b}all",
            "Ｄｅｌｅｔｅ",
            "Don’t  Save",
            "Place\u{a0}order",
            "Lo\u{308}schen",
            "SİL",
            "ファイルを削除(D)",
            "上書き(O)",
            "Удалить всё",
            "edit-delete-symbolic",
        ] {
            assert!(destructive_word_in(label).is_some(), "{label}");
        }
    }

    #[test]
    fn parts_of_words_are_harmless() {
        for label in [
            "Dropdown",
            "Sender",
            "Payment",
            "Deleted items",
            "Mosquito",
            "Save",
            "上書き保存",
            "Quité",
            "",
        ] {
            assert_eq!(destructive_word_in(label), None, "{label}");
        }
    }

    #[test]
    fn agreement_is_the_first_word() {
        assert!(
            ["_Yes", "O&K", "Yes, all", "はい(Y)"]
                .into_iter()
                .all(is_affirmative)
        );
        assert!(
            !["No", "Cancel", "Book", "Not OK"]
                .into_iter()
                .any(is_affirmative)
        );
    }
}
