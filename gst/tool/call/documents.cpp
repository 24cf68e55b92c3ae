// The man page and the bash completion, which the build makes by running the command.
#include "gst/tool/call/interface.hpp"
#include "gst/tool/files/text.hpp"

#include <glib.h>

#include <algorithm>
#include <map>
#include <set>

namespace kfft::tool {
namespace {

/// One line of UTF-8 as roff.
std::string roff(const std::string& text) {
    std::string escaped = "\\&";
    for (const char* at = text.c_str(); *at != 0; at = g_utf8_next_char(at)) {
        const gunichar letter = g_utf8_get_char(at);
        char code[16];
        g_snprintf(code, sizeof code, "\\[u%04X]", letter);
        escaped += letter == '\\' ? "\\e" : letter == '-' ? "\\-" : letter < 128 ? std::string(1, *at) : code;
    }
    return escaped;
}

std::string man_entry(const flag_row& flag, const std::string& note) {
    std::string help = flag.help;
    if (!flag.choices.empty())
        help += " It is one of " + joined(flag.choices, ", ") + ".";
    return ".TP\n\\fB" + roff((flag.name == "output" ? "-o, --" : "--") + flag.name) + "\\fR \\fI" + roff(flag.value) +
           "\\fR\n" + roff(help + note) + "\n";
}

std::string man_flags() {
    std::vector<flag_row> flags;
    std::map<std::string, std::vector<std::string>> takers;
    for (const verb_row& row : verbs())
        for (const flag_row& flag : flags_of(row)) {
            auto same = std::ranges::find(flags, flag.name, &flag_row::name);
            if (same == flags.end())
                same = flags.insert(same, flag);
            for (const std::string& choice : flag.choices)
                if (std::ranges::count(same->choices, choice) == 0)
                    same->choices.push_back(choice);
            takers[flag.name].emplace_back(row.name);
        }
    std::string page;
    std::set<std::string> groups;
    for (const flag_row& first : flags) {
        if (!groups.insert(first.group).second)
            continue;
        page += ".SS " + first.group + "\n";
        for (const flag_row& flag : flags)
            if (flag.group == first.group)
                page += man_entry(flag, " (" + joined(takers[flag.name], ", ") + ")");
    }
    return page;
}

}  // namespace

std::string man_page() {
    std::string page = ".TH KFFT 1 \"\" \"kfft " KFFT_VERSION "\"\n.SH NAME\n"
                       "kfft \\- draw and measure the spectra of audio and video, and filter sound\n.SH SYNOPSIS\n";
    for (const verb_row& row : verbs())
        page += ".TP\n\\fBkfft " + std::string(row.name) + "\\fR " + roff(row.arguments) + "\n" + roff(row.help) + "\n";
    page += R"(.SH DESCRIPTION
An input is a file or a folder. Folders are walked, and their structure is kept.
A bad file is named with its cause, and the rest go on. An output appears only when it is whole.
.PP
Each option of the engine is a flag of the commands that it applies to, which are named after it below.
One that applies only to sound, or only to pictures, chooses that medium.
\fB\-\-help\fR lists a command's usual flags, and \fB\-\-help\-all\fR all of them.
Turn a switch off as in \fB\-\-legend=false\fR or \fB\-\-no\-legend\fR.
Where you leave them alone, \fBdraw\fR chooses the view, the title, the window, the hop and the range of levels,
and \fBmeasure\fR gives third octaves. All that follows \fB\-\-\fR is an input.
.SH OPTIONS
)";
    return page + man_flags() + R"(.SH EXIT STATUS
0 if all went well, 1 if a file could not be done, and 2 if the call was wrong.
.SH EXAMPLES
.nf
kfft draw song.flac \-\-start 20 \-\-end 22
kfft numbers talk.flac \-\-preset whisper \-o talk.npy
kfft measure music
kfft filter talk.wav \-\-noise\-end 0.5 \-o clean.wav
kfft video song.flac \-\-view bars \-\-background cover.jpg \-o song.mp4
.fi
.SH SEE ALSO
.BR gst\-launch\-1.0 (1)
)";
}

std::string bash_completion() {
    std::string names;
    std::string flag_cases;
    std::string value_cases;
    for (const verb_row& row : verbs()) {
        names.append(row.name).append(" ");
        flag_cases += "        " + std::string(row.name) + ") words='--help --help-all";
        for (const flag_row& flag : flags_of(row)) {
            flag_cases += " --" + flag.name;
            if (flag.is_engine_option && flag.value.empty())
                flag_cases += " --no-" + flag.name;
            const std::string pattern = row.name + (":--" + flag.name);
            const bool takes_a_path = flag.value == "OUT" || flag.value == "IMAGE" || flag.value == "FILE";
            if (!flag.value.empty() && !takes_a_path)
                value_cases += "    " + pattern + ") words='" + joined(flag.choices, " ") + "' ;;\n";
        }
        flag_cases += "' ;;\n";
    }
    return R"(# Completion for kfft in bash.
_kfft() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} words
    # Bash splits --view=bars into three words.
    if [[ $word == = ]]; then
        word=
    elif [[ $before == = ]]; then
        before=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    case ${COMP_WORDS[1]}:$before in
)" + value_cases +
           R"(    *)
        if ((COMP_CWORD == 1)); then
            words=')" +
           names + R"(--help --version'
        elif [[ $word != -* ]]; then
            compopt -o default 2>/dev/null
            COMPREPLY=()
            return
        fi
        ((COMP_CWORD == 1)) || case ${COMP_WORDS[1]} in
)" + flag_cases +
           R"(        esac
        ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}
complete -F _kfft kfft
)";
}

}  // namespace kfft::tool
