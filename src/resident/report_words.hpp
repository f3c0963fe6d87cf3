#pragma once

#include <array>
#include <string_view>

// What the reader of reports knows of English and Japanese. A word that is missing here makes a repeat look
// like news, which is the lesser fault.
namespace automata::resident::report_words {

inline constexpr std::string_view kFillers =
    "a an the this that these those there here it its i me my we our you your he his she her they their "
    "them is are was were be been being am has have had do does did will would can could may might must "
    "should shall to of in on at by for from with about as into and or but so if then than also too very "
    "just still yet now again already currently right really quite s t d ll m re ve isn aren wasn hasn "
    "haven doesn don didn won not no never please hi hello hey dear master sir madam heads head quick "
    "quickly friendly gentle reminder remind reminding note notice noticed alert warning attention update "
    "fyi btw psa important urgent info status report check checked checking found looks look like seems "
    "seem appears know let wanted want remains remain remaining left some any almost nearly soon only got "
    "get gets need needs forget remember 主人様 主人 皆様 旦那様 嬢様 知 報告 連絡事項 注意 警告 通知 現在 "
    "現時点 時点 状態 状況 念 再度 改 依然 引 続 予定 入 一応 一度 只今 今 失礼 確認 願 思 方 様子 模様 "
    "重要 至急 リマインド リマインダー アラート";

inline constexpr std::string_view kNegations = "not no never t cannot none without";
inline constexpr std::string_view kJapaneseNegations = "まだです|ない|ません|なかっ|なく|ず";

inline constexpr std::string_view kTurningWords =
    "failed passed fixed down finished cancelled overdue started stopped opened closed back postponed "
    "rejected approved delayed today tomorrow yesterday tonight 失敗 成功 復旧 完了 中止 停止 再開 延期 "
    "超過 開始 承認 却下 今日 明日 明後日 昨日 今夜";

/// The first word of each stands for the others.
inline constexpr auto kSynonyms = std::to_array<std::string_view>({
    "failed fail fails failing failure unsuccessful broken",
    "passed pass passes passing succeeded succeeds success successful successfully",
    "fixed resolved recovered restored solved",
    "down offline unreachable",
    "finished done complete completed",
    "cancelled canceled",
    "due deadline",
    "email emails mail mails emailed message messages",
    "disk storage drive",
    "full usage used capacity",
    "received arrived came sent",
    "invoice invoices bill bills",
    "期限 締切 締 切 期日 〆切",
    "メール メッセージ",
    "ディスク ストレージ",
    "使用率 使用量 使用 容量",
    "届 来 受信 到着",
    "復旧 解決 解消 回復",
    "少 減 不足 低下",
    "完了 終了",
    "今日 本日",
});

inline constexpr std::string_view kAdviceOpenings =
    "please|consider|you should|you may|you might|you could|i suggest|i recommend|let me know|let's|"
    "don't forget|do not forget|make sure|be sure|remember to|maybe|perhaps|would you|shall i|have a|"
    "good morning|good afternoon|good evening|thank";
inline constexpr std::string_view kJapaneseAdvice =
    "ください|下さい|ましょう|おすすめ|お勧め|お願い|ませんか|ですか|ますか|忘れなく|忘れず|方がい|方がよ|"
    "ほうが";

inline constexpr std::string_view kAfterName = "さん|さま|様|氏|くん|君|ちゃん|先生|から|より|との";

/// All that a report holds if it says that there is nothing to report.
inline constexpr std::string_view kAllClearWords =
    "heartbeat_ok heartbeat ok okay noth all clear fin good well new news everyth normal issu problem chang "
    "action item moment time quiet requir 特 異常 問題 変化 変更 変 事項 新 何 正常 順調 特記事項 報告事項";

}  // namespace automata::resident::report_words
