#pragma once

#include "model/calls/text_form.hpp"
